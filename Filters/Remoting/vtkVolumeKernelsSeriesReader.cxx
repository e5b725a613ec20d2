#include "Remoting/vtkVolumeKernelsSeriesReader.h"

#include "Core/Failure.h"
#include "IO/vtkVolumeKernelsReader.h"
#include "SparseData/SparseInput.h"
#include "core/Collections.h"

#include <vtkDataObject.h>
#include <vtkInformation.h>
#include <vtkInformationVector.h>
#include <vtkObjectFactory.h>
#include <vtkStreamingDemandDrivenPipeline.h>

#include <cmath>

using Pipeline = vtkStreamingDemandDrivenPipeline;

vtkStandardNewMacro(vtkVolumeKernelsSeriesReader);

int vtkVolumeKernelsSeriesReader::ProcessRequest(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  if (!vtkVolumeKernelsReader::SafeDownCast(this->Reader))
  {
    vtkErrorMacro("The reader of the files must be a vtkVolumeKernelsReader.");
    return 0;
  }
  if (request->Has(Pipeline::REQUEST_DATA_OBJECT()))
  {
    this->UpdateMetaData();
    // GetMTime() ignores what happens to the reader between these two times.
    this->BeforeFileNameMTime = this->GetMTime();
    this->FindSteps();
    const int result = this->Reader->ProcessRequest(request, inputs, outputs);
    this->FileNameMTime = this->Reader->GetMTime();
    return result;
  }
  const int result = this->Superclass::ProcessRequest(request, inputs, outputs);
  const bool hasFailed = request->Has(Pipeline::REQUEST_DATA()) && this->Reader->GetAbortOutput();
  return hasFailed ? vkern::markAsFailed(this, request) : result;
}

int vtkVolumeKernelsSeriesReader::ReadMetaDataFile(
  const char* name, vtkStringArray* files, std::vector<double>& times, int mostFiles)
{
  const int result = this->Superclass::ReadMetaDataFile(name, files, times, mostFiles);
  this->ListedTimes = times;
  return result;
}

vtkVolumeKernelsSeriesReader::Outline vtkVolumeKernelsSeriesReader::Open(int file)
{
  vtkNew<vtkInformationVector> outputs;
  outputs->SetNumberOfInformationObjects(1);
  this->RequestInformationForInput(file, nullptr, outputs);
  vtkInformation* information = outputs->GetInformationObject(0);
  const double* first = information->Get(Pipeline::TIME_STEPS());
  std::vector<double> times(first, first + information->Length(Pipeline::TIME_STEPS()));
  vkern::eraseIf(times, [](double time) { return !std::isfinite(time); });
  return { vtkVolumeKernelsReader::SafeDownCast(this->Reader)->GetOutlineError(), times };
}

void vtkVolumeKernelsSeriesReader::FindSteps()
{
  const auto count = static_cast<int>(this->GetNumberOfFileNames());
  vtkVolumeKernelsReader::SafeDownCast(this->Reader)
    ->SetSeries(
      vkern::generated(count, [&](int file) -> std::string { return this->GetFileName(file); }));
  this->Model = 0;
  Outline model = this->Open(0);
  for (int file = 1; file < count && !model.Problem.empty(); ++file)
  {
    model = this->Open(file);
    this->Model = model.Problem.empty() ? file : 0;
  }
  const bool holdsSeveral = model.Times.size() > 1;
  const bool isListed = this->UseJsonMetaFile && !holdsSeveral && !this->ListedTimes.empty() &&
    this->ListedTimes.size() == this->GetNumberOfFileNames();
  this->FileAt = Steps();
  for (int file = 0; isListed && file < count; ++file)
  {
    this->FileAt.emplace(this->ListedTimes[file], Step{ file });
  }
  if (isListed && static_cast<int>(this->FileAt.size()) < count)
  {
    vtkWarningMacro("The .series file lists one time twice, so its files are numbered instead.");
    this->FileAt.clear();
  }
  if (!isListed && !model.Times.empty() && !this->IgnoreReaderTime)
  {
    this->FileAt = this->StepsOfStoredTimes();
  }
  if (this->FileAt.empty() && (count > 1 || holdsSeveral))
  {
    this->FileAt = this->NumberedSteps(holdsSeveral);
  }
  if (this->_FileIndex != this->Model)
  {
    this->Open(this->Model);
  }
}

vtkVolumeKernelsSeriesReader::Steps vtkVolumeKernelsSeriesReader::StepsOfStoredTimes()
{
  Steps steps;
  std::vector<std::string> errors;
  for (int file = 0; file < static_cast<int>(this->GetNumberOfFileNames()); ++file)
  {
    const auto [problem, times] = this->Open(file);
    const auto taken =
      std::find_if(times.begin(), times.end(), [&, opens = problem.empty()](double time)
        { return opens && !steps.emplace(time, Step{ file, time }).second; });
    if (!problem.empty())
    {
      errors.push_back(problem);
    }
    else if (times.empty() || taken != times.end())
    {
      const std::string fault = times.empty()
        ? std::string("no time")
        : std::string("the time of '") + this->GetFileName(steps.at(*taken).File) + "'";
      vtkWarningMacro(<< "'" << this->GetFileName(file) << "' has " << fault
                      << ", so the files are numbered instead. To give them times, list them in "
                         "a .series file.");
      return {};
    }
  }
  for (const std::string& error : errors)
  {
    vtkErrorMacro(<< error << " Its time is unknown, so the series goes without it.");
  }
  return steps;
}

vtkVolumeKernelsSeriesReader::Steps vtkVolumeKernelsSeriesReader::NumberedSteps(bool opensFiles)
{
  Steps steps;
  for (int file = 0; file < static_cast<int>(this->GetNumberOfFileNames()); ++file)
  {
    const std::vector<double> times = opensFiles ? this->Open(file).Times : std::vector<double>();
    for (const double time : times)
    {
      steps.emplace(steps.size(), Step{ file, time });
    }
    if (times.empty())
    {
      steps.emplace(steps.size(), Step{ file });
    }
  }
  return steps;
}

int vtkVolumeKernelsSeriesReader::RequestInformation(
  vtkInformation* request, vtkInformationVector** /*inputs*/, vtkInformationVector* outputs)
{
  this->RequestInformationForInput(this->Model, request, outputs);
  vtkInformation* information = outputs->GetInformationObject(0);
  information->Remove(Pipeline::TIME_STEPS());
  information->Remove(Pipeline::TIME_RANGE());
  if (this->FileAt.size() > 1 && vkern::isAnnounced(information))
  {
    vkern::announceBoxes(information, nullptr); // The boxes of a series may change their extent.
  }
  for (const auto& [time, step] : this->FileAt)
  {
    information->Append(Pipeline::TIME_STEPS(), time);
  }
  if (!this->FileAt.empty())
  {
    const double range[] = { this->FileAt.begin()->first, this->FileAt.rbegin()->first };
    information->Set(Pipeline::TIME_RANGE(), range, 2);
  }
  return 1;
}

vtkVolumeKernelsSeriesReader::Steps::const_iterator vtkVolumeKernelsSeriesReader::StepFor(
  vtkInformation* request) const
{
  const auto next = request->Has(Pipeline::UPDATE_TIME_STEP())
    ? this->FileAt.upper_bound(request->Get(Pipeline::UPDATE_TIME_STEP()))
    : this->FileAt.begin();
  return next == this->FileAt.begin() ? next : std::prev(next);
}

int vtkVolumeKernelsSeriesReader::RequestUpdateExtent(
  vtkInformation* /*request*/, vtkInformationVector** /*inputs*/, vtkInformationVector* outputs)
{
  return this->FileAt.empty() ||
    this->RequestInformationForInput(this->StepFor(outputs->GetInformationObject(0))->second.File);
}

int vtkVolumeKernelsSeriesReader::RequestData(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vtkInformation* output = outputs->GetInformationObject(0);
  auto* reader = vtkVolumeKernelsReader::SafeDownCast(this->Reader);
  reader->ChooseTime(
    this->FileAt.empty() ? std::nullopt : this->StepFor(output)->second.TimeInFile);
  const int result = reader->ProcessRequest(request, inputs, outputs);
  this->ErrorCode = reader->GetErrorCode();
  // With the time that its file holds, the pipeline would take the data for another step's.
  if (!this->FileAt.empty())
  {
    vtkDataObject::GetData(output)->GetInformation()->Set(
      vtkDataObject::DATA_TIME_STEP(), this->StepFor(output)->first);
  }
  return result;
}
