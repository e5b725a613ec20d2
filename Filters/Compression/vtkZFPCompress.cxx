#include "Compression/vtkZFPCompress.h"

#include "Arrays/MissingValues.h"
#include "Compression/ArrayCompression.h"
#include "Compression/CompressionSettings.h"
#include "Compression/StreamedCompression.h"
#include "Core/Execution.h"

#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <cmath>

namespace
{

void report(const std::vector<vkern::ReportRow>& rows, vkern::MissingValues& missing,
  vtkInformationVector* outputs)
{
  for (const vkern::ReportRow& row : rows)
  {
    missing.noteSkipped(row.array, row.fills);
  }
  vkern::fillReport(rows, vtkTable::GetData(outputs, 1));
}

} // namespace

vtkStandardNewMacro(vtkZFPCompress);

vtkZFPCompress::vtkZFPCompress()
{
  this->SetOutputTypes({ "vtkDataObject", "vtkTable" });
  this->Boxes = BoxesAre::Kept;
}

vkern::Request vtkZFPCompress::GetRequest() const
{
  using Named = std::pair<const char*, double>;
  const vkern::Mode mode = vkern::checkedMode(this->Mode);
  const auto [property, parameter] = this->Mode == FIXED_RATE ? Named("Rate", this->Rate)
    : this->Mode == FIXED_ACCURACY                            ? Named("Tolerance", this->Tolerance)
    : this->Mode == FIXED_PRECISION                           ? Named("Precision", this->Precision)
                                    : Named("ErrorBound", this->ErrorBound);
  vkern::Request request{ mode, vkern::checkedParameter(mode, parameter, property), this->Relative,
    this->LossyIntegers, this->FillValues, this->AutoFill };
  request.protectsSmallValues = this->ProtectSmallValues;
  request.noiseFloor = vkern::checked("NoiseFloor", this->NoiseFloor,
    this->NoiseFloor >= 0 && std::isfinite(this->NoiseFloor), "a finite number, 0 or above");
  return request;
}

std::vector<vkern::Request> vtkZFPCompress::GetRequests(const vkern::Job& job) const
{
  const vkern::Request general = this->GetRequest();
  const vkern::ArraySettings settings(this->ArraySettings, job.grids);
  return vkern::mapped(job.arrays,
    [&](const vkern::VolumeArray& array)
    {
      vkern::Request request = settings.requestFor(array.name, general);
      request.carriedFills = this->GetMissingValues().carriedBy(array);
      return request;
    });
}

std::optional<vkern::SubExtentInput> vtkZFPCompress::GetSubExtentInput()
{
  return vkern::SubExtentInput::of(this, this->MemoryBudget * 0x1p20);
}

int vtkZFPCompress::RequestUpdateExtent(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  const int result = this->Superclass::RequestUpdateExtent(request, inputs, outputs);
  if (const auto input = this->GetSubExtentInput())
  {
    input->probeIfLarge();
  }
  return result;
}

int vtkZFPCompress::RequestData(
  vtkInformation* request, vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  const int result = this->Superclass::RequestData(request, inputs, outputs);
  if (const auto input = this->GetSubExtentInput())
  {
    input->resetRequests();
  }
  return result;
}

void vtkZFPCompress::RunOnInputs(vtkInformationVector** inputs, vtkInformationVector* outputs)
{
  vkern::checked("MemoryBudget", this->MemoryBudget, this->MemoryBudget >= 0,
    "a number of MiB, or 0 to follow the free memory");
  const auto input = this->GetSubExtentInput();
  if (!input || input->readIfItFits())
  {
    this->Superclass::RunOnInputs(inputs, outputs);
    return;
  }
  // The ranks must agree on a failure before they release the source together.
  const std::optional<std::string> problem =
    vkern::problemOf([&] { this->Stream(*input, outputs); }, input->ranks());
  input->release();
  if (problem)
  {
    throw vkern::FailedElsewhere(*problem);
  }
}

void vtkZFPCompress::Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs)
{
  const std::vector<vkern::Request> requests = this->GetRequests(job);
  vkern::PieceLayoutCache layouts(volume, job.grids);
  std::vector<vkern::ReportRow> rows;
  rows.reserve(job.arrays.size());
  for (const vkern::VolumeArray& array : job.arrays)
  {
    rows.push_back(vkern::compressArray(
      array, layouts.of(array), requests[rows.size()], job, this->AddErrorField));
  }
  if (this->CompressPoints && !this->HasBoxes())
  {
    vkern::append(rows, vkern::compressPoints(layouts, job));
  }
  report(rows, this->GetMissingValues(), outputs);
}

void vtkZFPCompress::Stream(const vkern::SubExtentInput& input, vtkInformationVector* outputs)
{
  if (this->AddErrorField)
  {
    throw vkern::InputError("The volume is too large to be read at once, and so its error field "
                            "would be too. Switch AddErrorField off.");
  }
  vtkDataSet* output = vtkDataSet::GetData(outputs);
  output->DeepCopy(input.read(input.probe()));
  const vkern::DistributedBlocks grids = vkern::gridsOf(output, {});
  const vkern::Job job{ grids, vkern::selectArrays(grids, this->PointArrays, this->CellArrays),
    this->GetUsableBackend(), this->GetProgressReporter() };
  report(vkern::compressStreamed(input, job, this->GetRequests(job), this->CompressPoints),
    this->GetMissingValues(), outputs);
}
