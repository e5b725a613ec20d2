#include "Sparse/vtkToSparseBlocksEstimate.h"

#include "Core/Job.h"
#include "Sparse/BlockSizeTable.h"
#include "SparseData/SparseInput.h"

#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>

vtkStandardNewMacro(vtkToSparseBlocksEstimate);

vtkToSparseBlocksEstimate::vtkToSparseBlocksEstimate()
{
  this->SetNumberOfOutputPorts(1);
  this->Superclass::SetBlockSize(vkern::estimate::kBlockSizes.front());
}

int vtkToSparseBlocksEstimate::FillOutputPortInformation(int /*port*/, vtkInformation* information)
{
  information->Set(vtkDataObject::DATA_TYPE_NAME(), "vtkTable");
  return 1;
}

void vtkToSparseBlocksEstimate::Run(vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  const auto volume = vtk::TakeSmartPointer(vtkDataObject::GetData(inputs[0])->NewInstance());
  this->Superclass::Run(inputs, vkern::withData(outputs, volume));
}

void vtkToSparseBlocksEstimate::Execute(vkern::Job& job, vtkInformationVector* outputs)
{
  vkern::fillBlockSizes(this->FindActiveVoxels(job, vtkDataObject::GetData(outputs)), job.ranks(),
    vtkTable::SafeDownCast(this->GetOutputDataObject(0)));
}
