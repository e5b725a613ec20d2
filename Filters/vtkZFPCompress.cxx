#include "vtkZFPCompress.h"

#include "ArraySource.h"
#include "CompressionReport.h"
#include "Job.h"
#include "Table.h"
#include "runtime/Error.h"
#include "vtkOnDemandArray.h"

#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <chrono>
#include <cmath>

namespace vkern
{
namespace
{

constexpr double kLargestExactInteger = 0x1p53;

/// Empty for an array that can be compressed.
std::string whyKeptPlain(const VolumeArray& array)
{
  for (const ArrayPiece& piece : array.pieces)
  {
    const bool isInteger =
      piece.array->GetDataType() != VTK_FLOAT && piece.array->GetDataType() != VTK_DOUBLE;
    if (piece.array->GetDataType() == VTK_BIT)
    {
      return "it holds bits";
    }
    if (isInteger &&
      (array.name.rfind("vtk", 0) == 0 || piece.array == piece.attributes->GetGlobalIds() ||
        piece.array == piece.attributes->GetPedigreeIds()))
    {
      return "VTK reads its ids and masks only from plain arrays";
    }
  }
  return "";
}

/// VTK reads arrays that it does not know as doubles, and rounds negative interpolated integers
/// one too low. Empty if neither can harm these values.
std::string whyKeptExpanded(int vtkType, const Interval& range)
{
  if (vtkType == VTK_FLOAT || vtkType == VTK_DOUBLE)
  {
    return "";
  }
  if (vtkType == VTK_ID_TYPE)
  {
    return "VTK reads ids only from plain arrays";
  }
  if (range.lowest < 0)
  {
    return "stock probes would interpolate its negative integers wrongly";
  }
  return range.highest >= kLargestExactInteger
    ? "stock filters would round its integers, which reach 2^53"
    : "";
}

ReportRow compressArray(const VolumeArray& array, const zfp::Request& request, Job& job)
{
  const auto start = std::chrono::steady_clock::now();
  const Progress progress = job.progressOn(array);
  vtkDataArray* first = array.pieces.front().array;
  ReportRow row;
  row.array = array.name;
  row.isOnCells = array.isOnCells;
  row.values = array.valueCount();
  row.rawBytes = first->GetDataType() == VTK_BIT ? ceilDiv(row.values, 8)
                                                 : row.values * first->GetDataTypeSize();

  if (const std::string reason = whyKeptPlain(array); !reason.empty())
  {
    row.compressedBytes = row.rawBytes;
    row.bound = 0;
    row.backend = "none";
    row.note = "Not compressed: " + reason;
    return row;
  }

  std::vector<zfp::Piece> pieces;
  pieces.reserve(array.pieces.size());
  for (const ArrayPiece& piece : array.pieces)
  {
    pieces.push_back({ sourceOf(piece.array, piece.size), piece.blanks });
  }
  const std::vector<zfp::CompressedPiece> results =
    zfp::compress(pieces, request, job.backend(), progress);
  for (const zfp::CompressedPiece& result : results)
  {
    addPiece(row, result);
  }
  if (!isFloating(pieces.front().source->shape().type) && !request.lossyIntegers &&
    request.mode != zfp::Mode::Lossless)
  {
    row.note = "Lossless: it holds integers, and LossyIntegers is off";
  }
  const std::string reason = whyKeptExpanded(first->GetDataType(), row.comparison.decoded);
  if (!reason.empty())
  {
    row.note += (row.note.empty() ? "Kept expanded too: " : ". Kept expanded too: ") + reason;
  }

  // Expanding happens inside other filters, where a GPU's failure could not be reported.
  const Backend expandsOn = job.backend() == Backend::Cpu ? Backend::Cpu : Backend::Auto;
  for (std::size_t piece = 0; piece < results.size(); ++piece)
  {
    const vtkSmartPointer<vtkDataArray> compressed = newOnDemandArray(
      first->GetDataType(), { results[piece].array, results[piece].comparison }, expandsOn);
    array.pieces[piece].replaceWith(reason.empty() ? compressed : plainViewOf(compressed));
  }
  row.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return row;
}

double checked(const std::string& property, double value, bool isValid, const std::string& rule)
{
  if (!isValid)
  {
    throw InputError(property + " is " + toText(value) + ", but must be " + rule + ".");
  }
  return value;
}

double positive(const std::string& property, double value)
{
  return checked(property, value, value > 0 && std::isfinite(value),
    "a finite number above 0. Mode 'Lossless' has no error");
}

} // namespace
} // namespace vkern

vtkStandardNewMacro(vtkZFPCompress);

vtkZFPCompress::vtkZFPCompress()
{
  this->SetNumberOfOutputPorts(2);
}

int vtkZFPCompress::FillOutputPortInformation(int port, vtkInformation* information)
{
  information->Set(vtkDataObject::DATA_TYPE_NAME(), port == 0 ? "vtkDataObject" : "vtkTable");
  return 1;
}

double vtkZFPCompress::GetParameterOfMode() const
{
  using Kind = vkern::zfp::Mode;
  switch (static_cast<Kind>(std::min<unsigned>(this->Mode, UINT8_MAX)))
  {
    case Kind::ErrorBound:
      return vkern::positive("ErrorBound", this->ErrorBound);
    case Kind::FixedRate:
      return vkern::checked("Rate", this->Rate, this->Rate > 0 && this->Rate <= 64,
        "above 0 and at most 64 bits per value");
    case Kind::FixedAccuracy:
      return vkern::positive("Tolerance", this->Tolerance);
    case Kind::FixedPrecision:
      return vkern::checked("Precision", this->Precision,
        this->Precision >= 1 && this->Precision <= 64, "from 1 to 64 bit planes");
    case Kind::Lossless:
      return 0;
  }
  throw vkern::InputError(
    "Mode must be 'Error Bound', 'Fixed Rate', 'Fixed Accuracy', 'Fixed Precision' or 'Lossless'.");
}

void vtkZFPCompress::Execute(vkern::Job& job, vtkInformationVector* outputs)
{
  const vkern::zfp::Request request{ static_cast<vkern::zfp::Mode>(this->Mode),
    this->GetParameterOfMode(), this->Relative, this->LossyIntegers, this->FillValues,
    this->AutoFill };
  std::vector<vkern::ReportRow> rows;
  for (const vkern::VolumeArray& array : job.arrays())
  {
    rows.push_back(vkern::compressArray(array, request, job));
  }
  vkern::fillReport(rows, vtkTable::GetData(outputs, 1));
}
