#include "IO/vtkVolumeKernelsReader.h"

#include "Core/Execution.h"
#include "Core/Failure.h"
#include "Grid/Parallel.h"
#include "Grid/Volume.h"
#include "SparseData/SparseInput.h"
#include "core/Error.h"

#include <vtkDataArraySelection.h>
#include <vtkErrorCode.h>
#include <vtkImageData.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>
#include <filesystem>

using Pipeline = vtkStreamingDemandDrivenPipeline;

namespace
{

/// Reading a pipe might never end.
void requireFile(const std::string& path)
{
  std::error_code error;
  if (!std::filesystem::is_regular_file(path, error))
  {
    throw vkern::InputError(error ? error.message() : "it is no regular file");
  }
}

std::string errorFor(const std::string& path, const std::string& problem)
{
  const std::string named = "'" + path + "': ";
  return "Cannot read " + (problem.rfind(named, 0) == 0 ? "" : named) + problem +
    (problem.back() == '.' ? "" : ".");
}

} // namespace

vtkVolumeKernelsReader::vtkVolumeKernelsReader()
{
  this->SetNumberOfInputPorts(0);
}

vtkVolumeKernelsReader::~vtkVolumeKernelsReader() = default;

vtkDataArraySelection* vtkVolumeKernelsReader::GetPointDataArraySelection()
{
  return this->PointArrays;
}

vtkDataArraySelection* vtkVolumeKernelsReader::GetCellDataArraySelection()
{
  return this->CellArrays;
}

vtkMTimeType vtkVolumeKernelsReader::GetMTime()
{
  return std::max(
    { this->Superclass::GetMTime(), this->PointArrays->GetMTime(), this->CellArrays->GetMTime() });
}

std::string vtkVolumeKernelsReader::GetOutlineError() const
{
  return this->OutlineProblem.empty() ? "" : errorFor(this->FileName, this->OutlineProblem);
}

void vtkVolumeKernelsReader::AnnounceTimes(
  const std::vector<double>& times, vtkInformation* information)
{
  if (!times.empty())
  {
    const double range[] = { times.front(), times.back() };
    information->Set(Pipeline::TIME_STEPS(), times.data(), static_cast<int>(times.size()));
    information->Set(Pipeline::TIME_RANGE(), range, 2);
  }
}

std::size_t vtkVolumeKernelsReader::StepFor(
  const std::vector<double>& times, vtkInformation* request) const
{
  const double wanted = this->ChosenTime.value_or(request->Has(Pipeline::UPDATE_TIME_STEP())
      ? request->Get(Pipeline::UPDATE_TIME_STEP())
      : -HUGE_VAL);
  const auto next = std::upper_bound(times.begin(), times.end(), wanted);
  return next == times.begin() ? 0 : next - times.begin() - 1;
}

vtkSmartPointer<vtkDataObject> vtkVolumeKernelsReader::TryOutline(vtkInformation* information)
{
  vtkSmartPointer<vtkDataObject> outline = vtkSmartPointer<vtkImageData>::New();
  this->OutlineProblem = vkern::problemOf(
    [&]
    {
      requireFile(this->FileName);
      outline = this->ReadOutline(information);
    }).value_or("");
  return outline;
}

int vtkVolumeKernelsReader::RequestDataObject(
  vtkInformation* /*request*/, vtkInformationVector** /*inputs*/, vtkInformationVector* outputs)
{
  return SetOutputDataObject(
    this->TryOutline(nullptr)->GetDataObjectType(), outputs->GetInformationObject(0), true);
}

int vtkVolumeKernelsReader::RequestInformation(
  vtkInformation* /*request*/, vtkInformationVector** /*inputs*/, vtkInformationVector* outputs)
{
  vtkInformation* information = outputs->GetInformationObject(0);
  information->Remove(Pipeline::TIME_STEPS());
  information->Remove(Pipeline::TIME_RANGE());
  const vtkSmartPointer<vtkDataObject> outline = this->TryOutline(information);
  vkern::describe(outline, information);
  const bool isGrid = vkern::extentOf(outline) != nullptr;
  information->Remove(isGrid ? CAN_HANDLE_PIECE_REQUEST() : CAN_PRODUCE_SUB_EXTENT());
  information->Set(isGrid ? CAN_PRODUCE_SUB_EXTENT() : CAN_HANDLE_PIECE_REQUEST(), 1);
  return 1;
}

int vtkVolumeKernelsReader::RequestData(
  vtkInformation* dataRequest, vtkInformationVector** /*inputs*/, vtkInformationVector* outputs)
{
  vtkInformation* request = outputs->GetInformationObject(0);
  vtkDataObject* output = vtkDataObject::GetData(request);
  const std::optional<std::string> problem = vkern::problemOf(
    [&]
    {
      if (!this->OutlineProblem.empty())
      {
        throw vkern::InputError(this->OutlineProblem);
      }
      requireFile(this->FileName);
      // The pipeline asks each file of a series for the extent of the first.
      const vtkSmartPointer<vtkDataObject> outline = this->ReadOutline(nullptr);
      if (vkern::extentOf(output) &&
        !vkern::hasExtent(outline, request->Get(Pipeline::WHOLE_EXTENT())))
      {
        throw vkern::InputError("its extent is not that of the first file of its series, or has "
                                "changed since it was opened. Open it on its own");
      }
      const int* extent = request->Get(Pipeline::UPDATE_EXTENT());
      const vtkSmartPointer<vtkDataObject> data =
        this->Read(extent ? vkern::boxOf(extent) : vkern::Box{}, request);
      if (data->GetDataObjectType() != output->GetDataObjectType())
      {
        throw vkern::InputError(std::string("it holds a ") + data->GetClassName() +
          ", but held a " + output->GetClassName() + " when it or its series was opened");
      }
      output->ShallowCopy(data);
    },
    vkern::ranksFor(request));
  this->ErrorCode = vtkErrorCode::NoError; // SetErrorCode() would modify the reader
  if (std::error_code ignored; problem)
  {
    this->ErrorCode = problem->empty()                   ? vtkErrorCode::UnknownError
      : std::filesystem::exists(this->FileName, ignored) ? vtkErrorCode::FileFormatError
                                                         : vtkErrorCode::FileNotFoundError;
    output->Initialize();
  }
  if (problem && !problem->empty())
  {
    vtkErrorMacro(<< errorFor(this->FileName, *problem));
  }
  this->SetAbortOutput(false); // in a series, no executive does that
  return problem ? vkern::markAsFailed(this, dataRequest) : 1;
}
