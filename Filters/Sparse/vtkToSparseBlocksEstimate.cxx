#include "Sparse/vtkToSparseBlocksEstimate.h"

#include "Core/Job.h"
#include "Sparse/BlockSizeTable.h"

#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkToSparseBlocksEstimate);

vtkToSparseBlocksEstimate::vtkToSparseBlocksEstimate()
{
  this->SetOutputTypes({ "vtkTable" });
  this->Superclass::SetBlockSize(vkern::estimate::kBlockSizes.front());
}

void vtkToSparseBlocksEstimate::Execute(
  vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs)
{
  vkern::fillBlockSizes(
    this->FindActiveVoxels(job, volume), job.ranks(), vtkTable::GetData(outputs));
}
