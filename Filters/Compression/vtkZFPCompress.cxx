#include "Compression/vtkZFPCompress.h"

#include "Arrays/MissingValues.h"
#include "Arrays/vtkOnDemandArray.h"
#include "Compression/CompressionReport.h"
#include "Compression/ErrorField.h"
#include "Compression/PieceLayoutCache.h"
#include "Core/Execution.h"
#include "Core/Job.h"
#include "core/Error.h"
#include "sparse/SparseArray.h"
#include "zfp/sparse/CompressSparse.h"

#include <vtkDataSetAttributes.h>
#include <vtkObjectFactory.h>
#include <vtkTable.h>

#include <chrono>
#include <cmath>

namespace vkern
{
namespace
{

/// The codec sees only the active voxels of a sparse array. If a background is large enough to be a
/// sentinel, or to keep another value from being one, this searches the whole array instead.
void searchWithBackgrounds(
  const std::vector<Piece>& pieces, zfp::Request& request, const Ranks& ranks)
{
  const Shape& shape = pieces.front().values->shape();
  Sources values;
  Interval backgrounds;
  for (const Piece& piece : pieces)
  {
    const auto array = sparse::asSparse(piece.values);
    if (array && array->topology().voxels < product(array->shape().size))
    {
      values.push_back(searchable(array->values()));
      values.push_back(
        searchable(std::make_shared<PlainSource>(array->format().backgroundViews())));
      for (const ValueRange& component : array->measureBackground().components)
      {
        backgrounds.include(component.finite);
      }
    }
    else if (piece.values->rank() == kHere)
    {
      values.push_back(searchable(piece.values, piece.blanks));
    }
  }
  const double reach =
    sentinelGapIn(shape.type) * std::max(-backgrounds.lowest, backgrounds.highest);
  const bool matters = ranks.any(reach >= smallestSentinelIn(shape.type));
  FillFinder finder(
    { request.fills, request.findsSentinels && matters }, request.carriedFills, shape,
    [&] { return values; }, ranks);
  finder.search();
  request.carriedFills = finder.fills();
  request.findsSentinels &= !matters;
}

ReportRow compressArray(const VolumeArray& array, const PieceLayout& layout, zfp::Request request,
  Job& job, bool addsErrors)
{
  const auto start = std::chrono::steady_clock::now();
  const Progress progress = job.progressOn(array);
  ReportRow row;
  const std::vector<Piece> pieces = startRow(row, array, job.backend, layout.extents);
  if (!pieces.empty())
  {
    searchWithBackgrounds(pieces, request, job.ranks());
    row.fills = request.carriedFills;
  }
  const std::vector<zfp::CompressedPiece> results = sparse::isAnySparse(pieces, job.ranks())
    ? zfp::compressSparse(pieces, request, job.backend, progress, layout)
    : zfp::compress(pieces, request, job.backend, progress, layout);
  for (const zfp::CompressedPiece& result : results)
  {
    if (result.source)
    {
      addPiece(row, result);
    }
  }
  row = job.ranks().allReduce(std::vector{ row }).front();
  if (pieces.empty())
  {
    return row;
  }
  if (!isFloating(pieces.front().values->shape().type) && !request.lossyIntegers &&
    request.mode != zfp::Mode::Lossless)
  {
    row.note = "Lossless: it holds integers, and LossyIntegers is off";
  }

  for (std::size_t piece = 0; piece < results.size(); ++piece)
  {
    if (const zfp::CompressedPiece& result = results[piece]; result.source)
    {
      const ArrayPiece& plain = array.pieces[piece];
      const vtkSmartPointer<vtkDataArray> compressed =
        newOnDemandArray(result.source, result.comparison.ranges, plain.array, job.backend);
      setFillValues(compressed, row.fills);
      plain.attributes->AddArray(compressed);
    }
  }
  row.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  for (std::size_t piece = 0; addsErrors && piece < results.size(); ++piece)
  {
    if (results[piece].source)
    {
      array.pieces[piece].attributes->AddArray(
        errorFieldOf(pieces[piece].values, results[piece].source, array.name + " Error"));
    }
  }
  return row;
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
  this->SetOutputTypes({ "vtkDataObject", "vtkTable" });
  this->Boxes = BoxesAre::Kept;
}

double vtkZFPCompress::GetParameterOfMode() const
{
  using Kind = vkern::zfp::Mode;
  switch (static_cast<Kind>(std::min<unsigned>(this->Mode, UINT8_MAX)))
  {
    case Kind::ErrorBound:
    case Kind::PointwiseBound:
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

vkern::zfp::Request vtkZFPCompress::GetRequest() const
{
  return { static_cast<vkern::zfp::Mode>(this->Mode), this->GetParameterOfMode(), this->Relative,
    this->LossyIntegers, this->FillValues, this->AutoFill };
}

void vtkZFPCompress::Execute(vkern::Job& job, vtkDataObject* volume, vtkInformationVector* outputs)
{
  vkern::zfp::Request request = this->GetRequest();
  vkern::PieceLayoutCache layouts(volume, job.grids);
  std::vector<vkern::ReportRow> rows;
  for (const vkern::VolumeArray& array : job.arrays)
  {
    request.carriedFills = this->GetMissingValues().carriedBy(array);
    rows.push_back(
      vkern::compressArray(array, layouts.of(array), request, job, this->AddErrorField));
    this->GetMissingValues().noteSkipped(array.name, rows.back().fills);
  }
  vkern::fillReport(rows, vtkTable::GetData(outputs, 1));
}
