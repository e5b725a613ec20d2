#include "Sparse/vtkMergeSparseBlocks.h"

#include "Grid/Alignment.h"
#include "Sparse/GridMerge.h"
#include "Sparse/SparseProperties.h"
#include "SparseData/SparseInput.h"

#include <vtkImageData.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>

using namespace vkern;

vtkStandardNewMacro(vtkMergeSparseBlocks);

vtkMergeSparseBlocks::vtkMergeSparseBlocks()
{
  this->SetNumberOfInputPorts(2);
  this->Boxes = BoxesAre::Kept;
}

int vtkMergeSparseBlocks::RequestInformation(
  vtkInformation* /*request*/, vtkInformationVector** /*inputs*/, vtkInformationVector* outputs)
{
  // In a union, boxes grow to hold the other grid.
  if (isAnnounced(outputs->GetInformationObject(0)) && this->Topology == UNION)
  {
    announceBoxes(outputs->GetInformationObject(0), nullptr);
  }
  return 1;
}

void vtkMergeSparseBlocks::Run(vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  const bool givesBoxes = this->HasBoxes();
  const MergeSettings settings{ enumOf(this->Topology, sparse::Overlay::Difference,
                                  "Topology must be 'Union', 'Intersection' or 'Difference'."),
    operationOf(this->Operation),
    enumOf(this->EmptyVoxels, vkern::EmptyVoxels::Zero,
      "EmptyVoxels must be 'Auto', 'Inactive' or 'Zero'."),
    this->GetUsableBackend(), &this->GetMissingValues(), givesBoxes };
  vtkDataObject* volume = vtkDataObject::GetData(outputs);
  const DistributedBlocks grids =
    copyVolume(vtkDataObject::GetData(inputs[0]), volume, this->GetRanks());
  vtkDataObject* other = vtkDataObject::GetData(inputs[1]);
  const DistributedBlocks otherGrids = requireGrids(other, this->GetRanks());

  // The boxes of no points have a lattice, but no extent yet.
  auto* image = vtkImageData::SafeDownCast(volume);
  if (givesBoxes && image && grids.empty() && !otherGrids.empty() && otherGrids.areOneGrid() &&
    settings.overlay == sparse::Overlay::Union)
  {
    offsetBetween(image, otherGrids.front());
    image->ShallowCopy(other);
    return;
  }
  mergeGrids(settings, volume, grids, other, otherGrids, this->GetProgressReporter());
  if (!givesBoxes)
  {
    requireExpandable(grids);
  }
}
