#include "vtkZFPCompress.h"

#include "ArraySource.h"
#include "CompressionReport.h"
#include "Job.h"
#include "measure/FillValues.h"
#include "runtime/Error.h"
#include "vtkOnDemandArray.h"
#include "zfp/CompressedArray.h"

#include <vtkDataArray.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <chrono>
#include <cmath>
#include <sstream>

namespace vkern
{
namespace
{

constexpr double kHighestRate = 64; // no type has more bits

std::string toText(double value)
{
  std::ostringstream text;
  text << value;
  return text.str();
}

/// Compresses every piece of `array` into `results`, or tells why the array must stay as it is.
/// The pieces share that fate, because one that is all fill cannot tell the fill from data.
std::string compressPieces(const VolumeArray& array, double rate, const FillRule& rule, Job& job,
  std::vector<zfp::Compression>& results)
{
  if (!isFloating(array.pieces.front().array))
  {
    return "it holds integers";
  }
  std::vector<std::shared_ptr<const Source>> sources;
  Comparison whole;
  for (const ArrayPiece& piece : array.pieces)
  {
    if (piece.hasBlanks)
    {
      return "it has blanked entries";
    }
    sources.push_back(sourceOf(piece.array, piece.size));
    results.push_back(zfp::compress(*sources.back(), rate, job.backend(), job.progressOn(piece)));
    if (!results.back().array)
    {
      return "it holds NaN or infinity";
    }
    whole.include(results.back().comparison);
  }
  const std::optional<double> fill = findFillValue(sources, whole, rule);
  return fill ? "it holds the fill value " + toText(*fill) : "";
}

ReportRow compressArray(const VolumeArray& array, double rate, const FillRule& rule, Job& job)
{
  const auto start = std::chrono::steady_clock::now();
  ReportRow row;
  row.array = array.name;
  row.isOnCells = array.isOnCells;
  row.values = array.valueCount();
  vtkDataArray* first = array.pieces.front().array;
  row.rawBytes = first->GetDataType() == VTK_BIT ? ceilDiv(row.values, 8)
                                                 : row.values * first->GetDataTypeSize();

  std::vector<zfp::Compression> results;
  if (const std::string reason = compressPieces(array, rate, rule, job, results); !reason.empty())
  {
    results.clear();
    row.compressedBytes = row.rawBytes;
    row.rate = std::nan("");
    row.backend = "none";
    row.note = "Not compressed: " + reason;
  }
  for (std::size_t piece = 0; piece < results.size(); ++piece)
  {
    const auto& [compressed, comparison, backend] = results[piece];
    row.compressedBytes += compressed->storedBytes();
    row.rate = std::max(row.rate, compressed->parameters().rate());
    row.backend =
      row.backend.empty() || row.backend == nameOf(backend) ? nameOf(backend) : "GPU and CPU";
    for (const ComponentComparison& component : comparison.components)
    {
      row.comparison.include(component);
    }
    // Expanding happens inside other filters, where a GPU's failure could not be reported.
    const Backend expandsOn = job.backend() == Backend::Cpu ? Backend::Cpu : Backend::Auto;
    array.pieces[piece].replaceWith(newOnDemandArray({ compressed, comparison }, expandsOn));
  }
  row.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return row;
}

} // namespace
} // namespace vkern

vtkStandardNewMacro(vtkZFPCompress);

vtkZFPCompress::vtkZFPCompress()
{
  this->SetNumberOfOutputPorts(2);
}

void vtkZFPCompress::AddFillValue(double value)
{
  this->FillValues.push_back(value);
  this->Modified();
}

void vtkZFPCompress::ClearFillValues()
{
  this->FillValues.clear();
  this->Modified();
}

int vtkZFPCompress::FillOutputPortInformation(int port, vtkInformation* information)
{
  information->Set(vtkDataObject::DATA_TYPE_NAME(), port == 0 ? "vtkDataObject" : "vtkTable");
  return 1;
}

void vtkZFPCompress::Execute(vkern::Job& job, vtkInformationVector* outputs)
{
  if (this->Mode != FixedRate)
  {
    throw vkern::InputError("Mode must be 'Fixed Rate'.");
  }
  if (!(this->Rate > 0 && this->Rate <= vkern::kHighestRate))
  {
    throw vkern::InputError("Rate is " + vkern::toText(this->Rate) +
      ", but must be above 0 and at most 64 bits per value.");
  }
  const vkern::FillRule rule{ this->FillValues, this->AutoFill };
  std::vector<vkern::ReportRow> rows;
  for (const vkern::VolumeArray& array : job.arrays())
  {
    rows.push_back(vkern::compressArray(array, this->Rate, rule, job));
  }
  vkern::fillReport(rows, vtkTable::GetData(outputs, 1));
}
