#include "Core/vtkManyArraysFilter.h"

#include "Core/Job.h"

#include <vtkPolyData.h>
#include <vtkTable.h>

vtkManyArraysFilter::vtkManyArraysFilter()
  : PointArrays{ vkern::kAllArrays }
  , CellArrays{ vkern::kAllArrays }
{
}

void vtkManyArraysFilter::Run(vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkDataObject* input = vtkDataObject::GetData(inputs[0]);
  const vtkSmartPointer<vtkDataObject> volume =
    vtkTable::GetData(outputs) || vtkPolyData::GetData(outputs)
    ? vtk::TakeSmartPointer(input->NewInstance())
    : vtk::MakeSmartPointer(vtkDataObject::GetData(outputs));
  const vkern::DistributedBlocks grids = vkern::copyVolume(input, volume, this->GetRanks());
  std::vector<std::string> names[] = { this->PointArrays, {} };
  for (const std::string& name : this->CellArrays)
  {
    // Boxes show every array as a cell array, so those are the names that a panel offers.
    const bool isOnPoints = this->HasBoxes() && vkern::isOnlyOn(grids, name, false);
    names[isOnPoints ? 0 : 1].push_back(name);
  }
  std::vector<vkern::VolumeArray> arrays = vkern::selectArrays(grids, names[0], names[1]);
  vkern::Job job{ grids, std::move(arrays), this->GetUsableBackend(), this->GetProgressReporter() };
  this->Execute(job, volume, outputs);
}
