#include "Sparse/vtkPointsToSparseBlocksEstimate.h"

#include "Sparse/BlockSizeTable.h"
#include "SparseData/BlockMesh.h"
#include "SparseData/SparseInput.h"
#include "SparseData/SparseVolume.h"

#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkUnstructuredGrid.h>

vtkStandardNewMacro(vtkPointsToSparseBlocksEstimate);

vtkPointsToSparseBlocksEstimate::vtkPointsToSparseBlocksEstimate()
{
  this->SetOutputTypes({ "vtkTable" });
  this->Superclass::SetBlockSize(vkern::estimate::kBlockSizes.front());
}

// A sample of the points cannot tell how many share a voxel, so all of them are binned.
void vtkPointsToSparseBlocksEstimate::Run(
  vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkNew<vtkUnstructuredGrid> boxes;
  this->Superclass::Run(inputs, vkern::withData(outputs, boxes));
  std::vector<vkern::sparse::BlockMap> maps;
  auto* grid = vtkDataSet::SafeDownCast(vkern::volumeIn(boxes));
  if (grid && grid->GetNumberOfCells() > 0)
  {
    const vkern::BlockOwnership ownership =
      vkern::ownershipOf(grid, vkern::gridsOf(grid, {}), true);
    if (auto map = vkern::mapsOf(ownership, this->GetUsableBackend()).front())
    {
      maps.push_back(std::move(*map));
    }
  }
  vkern::fillBlockSizes(maps, this->GetRanks(), vtkTable::GetData(outputs));
}
