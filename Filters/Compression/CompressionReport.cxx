#include "Compression/CompressionReport.h"

#include "Arrays/DeviceCache.h"
#include "Arrays/Table.h"
#include "Grid/FillValues.h"
#include "SparseData/SparseVolume.h"

#include <vtkDoubleArray.h>
#include <vtkStringArray.h>
#include <vtkTypeInt64Array.h>

#include <cmath>

namespace vkern
{
namespace
{

constexpr const char* kNoBackend = "none";

double quotient(Index dividend, Index divisor)
{
  return static_cast<double>(dividend) / static_cast<double>(divisor);
}

long double rmsError(const ReportRow& row)
{
  return std::sqrt(row.comparison.squaredError / std::max<Index>(row.values, 1));
}

double psnr(const ReportRow& row)
{
  const Interval& range = row.comparison.original;
  const long double span = static_cast<long double>(range.highest) - range.lowest;
  return row.comparison.maxError == 0 ? HUGE_VAL
                                      : static_cast<double>(20 * std::log10(span / rmsError(row)));
}

double meanShift(const ReportRow& row)
{
  return row.comparison.count > 0 ? static_cast<double>(row.comparison.shift / row.comparison.count)
                                  : 0;
}

} // namespace

void ReportRow::include(const ReportRow& other)
{
  values += other.values;
  rawBytes += other.rawBytes;
  compressedBytes += other.compressedBytes;
  rate = std::fmax(rate, other.rate);
  bound = std::fmax(bound, other.bound);
  exactness = std::max(exactness, other.exactness);
  addFills(fills, other.fills);
  comparison.include(other.comparison);
  seconds = std::max(seconds, other.seconds);
  const auto ranNothing = [](const std::string& name)
  { return name.empty() || name == kNoBackend; };
  backend = other.backend.empty() || backend == other.backend ? backend
    : ranNothing(backend)                                     ? other.backend
    : ranNothing(other.backend)                               ? backend
                                                              : nameOf(Backend::Auto);
}

bool startRow(ReportRow& row, const VolumeArray& array, Index values)
{
  vtkDataArray* first = array.pieces.front().array;
  row.array = array.name;
  row.isOnCells = array.isOnCells;
  row.values = values;
  row.rawBytes +=
    first->GetDataType() == VTK_BIT ? ceilDiv(values, 8) : values * first->GetDataTypeSize();
  const std::string reason = whyKeptPlain(array);
  if (!reason.empty())
  {
    row.compressedBytes = row.rawBytes;
    row.bound = 0;
    row.backend = kNoBackend;
    row.note = "Not compressed: " + reason;
  }
  return reason.empty();
}

std::vector<Piece> startRow(ReportRow& row, const VolumeArray& array, Backend backend,
  const std::vector<PieceExtent>& extents)
{
  const bool isCoded = whyKeptPlain(array).empty();
  std::vector<Piece> pieces;
  Index values = 0;
  for (std::size_t index = 0; index < array.pieces.size(); ++index)
  {
    const ArrayPiece& piece = array.pieces[index];
    const SparseForm form = sparseFormOf(piece.array, piece.size, backend);
    if (isCoded)
    {
      pieces.push_back(
        Piece::whole(form ? form : sourceFor(backend, piece.array, piece.size), piece.blanks));
    }
    Index tuples = 0;
    for (const Box& box :
      extents.empty() ? std::vector{ Box{ {}, piece.size } } : extents[index].owned)
    {
      tuples += rankOf(piece.array) == kHere ? product(box.size) : 0;
    }
    values += (form ? form->topology().voxels : tuples) * piece.array->GetNumberOfComponents();
    row.rawBytes += form ? form->topology().bytes() : 0;
  }
  startRow(row, array, values);
  return pieces;
}

void addPiece(ReportRow& row, const zfp::CompressedPiece& piece)
{
  ReportRow own;
  own.fills = piece.fills;
  own.compressedBytes = piece.countedBytes;
  own.backend = piece.array ? nameOf(piece.backend) : kNoBackend;
  own.comparison = combined(piece.comparison.components);
  own.rate = piece.rate;
  own.bound = piece.bound;
  own.exactness = piece.exactness;
  row.include(own);
}

void fillReport(const std::vector<ReportRow>& rows, vtkTable* table)
{
  using Row = const ReportRow&;
  addColumn<vtkStringArray>(table, "Array", rows, &ReportRow::array);
  addColumn<vtkTypeInt64Array>(table, "RawBytes", rows, &ReportRow::rawBytes);
  addColumn<vtkTypeInt64Array>(table, "CompressedBytes", rows, &ReportRow::compressedBytes);
  addColumn<vtkDoubleArray>(
    table, "Ratio", rows, [](Row row) { return quotient(row.rawBytes, row.compressedBytes); });
  addColumn<vtkDoubleArray>(table, "BitsPerValue", rows,
    [](Row row) { return quotient(8 * row.compressedBytes, row.values); });
  addColumn<vtkDoubleArray>(
    table, "MaxError", rows, [](Row row) { return row.comparison.maxError; });
  addColumn<vtkDoubleArray>(
    table, "RMSError", rows, [](Row row) { return static_cast<double>(rmsError(row)); });
  addColumn<vtkDoubleArray>(table, "PSNR", rows, psnr);
  addColumn<vtkDoubleArray>(table, "Seconds", rows, &ReportRow::seconds);
  addColumn<vtkStringArray>(table, "Backend", rows, &ReportRow::backend);
  addColumn<vtkDoubleArray>(table, "Rate", rows, &ReportRow::rate);
  addColumn<vtkDoubleArray>(table, "Bound", rows, &ReportRow::bound);
  addColumn<vtkStringArray>(table, "FillValues", rows, [](Row row) { return listOf(row.fills); });
  addColumn<vtkStringArray>(
    table, "Association", rows, [](Row row) { return row.isOnCells ? "CELLS" : "POINTS"; });
  addColumn<vtkStringArray>(table, "Note", rows, &ReportRow::note);
  addColumn<vtkDoubleArray>(
    table, "MaxRelativeError", rows, [](Row row) { return row.comparison.maxRelativeError; });
  addColumn<vtkDoubleArray>(table, "MeanShift", rows, meanShift);
}

} // namespace vkern
