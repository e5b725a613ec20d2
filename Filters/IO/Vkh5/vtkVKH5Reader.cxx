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
  vkern::vkh5::File file(this->FileName);
  if (information)
  {
    file.listArrays(this->GetPointDataArraySelection(), this->GetCellDataArraySelection());
    if (const auto outline = file.boxedOutline())
    {
      // The boxes of a series may change their extent.
      vkern::announceBoxes(information, file.times().size() > 1 ? nullptr : outline);
    }
    AnnounceTimes(file.times(), information);
    if (file.times().size() > 1)
    {
      file.goToStep(file.times().size() - 1);
      file.listArrays(this->GetPointDataArraySelection(), this->GetCellDataArraySelection());
      file.goToStep(0);
    }
  }
  return file.outline();
}

vtkSmartPointer<vtkDataObject> vtkVKH5Reader::Read(
  const vkern::Box& points, vtkInformation* request)
{
  vkern::vkh5::File file(this->FileName);
  const std::size_t step = this->StepFor(file.times(), request);
  file.goToStep(step);
  vtkSmartPointer<vtkDataObject> data =
    file.read({ { this->GetPointDataArraySelection(), this->GetCellDataArraySelection() }, points,
                request->Get(Pipeline::UPDATE_PIECE_NUMBER()),
                std::max(request->Get(Pipeline::UPDATE_NUMBER_OF_PIECES()), 1),
                vkern::usableBackend(this->Backend), vkern::ranksFor(request) },
      vkern::progressOf(this));
  if (!file.times().empty())
  {
    data->GetInformation()->Set(vtkDataObject::DATA_TIME_STEP(), file.times()[step]);
  }
  return data;
}
