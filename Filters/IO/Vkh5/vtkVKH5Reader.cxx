#include "IO/Vkh5/vtkVKH5Reader.h"

#include "Core/Execution.h"
#include "Grid/Parallel.h"
#include "IO/Vkh5/Vkh5Dataset.h"
#include "SparseData/SparseInput.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkStandardNewMacro(vtkVKH5Reader);

vtkSmartPointer<vtkDataObject> vtkVKH5Reader::ReadOutline(vtkInformation* information)
{
  const vkern::vkh5::File file(this->FileName);
  if (information)
  {
    file.listArrays(this->GetPointDataArraySelection(), this->GetCellDataArraySelection());
    if (const auto outline = file.boxedOutline())
    {
      vkern::announceBoxes(information, outline);
    }
    if (const std::optional<double> time = file.time())
    {
      const double range[] = { *time, *time };
      information->Set(Pipeline::TIME_STEPS(), range, 1);
      information->Set(Pipeline::TIME_RANGE(), range, 2);
    }
  }
  return file.outline();
}

vtkSmartPointer<vtkDataObject> vtkVKH5Reader::Read(
  const vkern::Box& points, vtkInformation* request)
{
  const vkern::vkh5::File file(this->FileName);
  vtkSmartPointer<vtkDataObject> data =
    file.read({ { this->GetPointDataArraySelection(), this->GetCellDataArraySelection() }, points,
                request->Get(Pipeline::UPDATE_PIECE_NUMBER()),
                std::max(request->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()), 1),
                vkern::usableBackend(this->Backend), vkern::ranksFor(request) },
      vkern::progressOf(this));
  if (const std::optional<double> time = file.time())
  {
    data->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), *time);
  }
  return data;
}
