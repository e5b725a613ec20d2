#include "CompressionReport.h"

#include "ArraySource.h"
#include "SparseVolume.h"
#include "StockLimits.h"
#include "Table.h"

#include <vtkDoubleArray.h>
#include <vtkStringArray.h>
#include <vtkTypeInt64Array.h>

#include <cmath>

namespace vkern
{
namespace
{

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

} // namespace

std::vector<zfp::Piece> startRow(ReportRow& row, const VolumeArray& array, Backend backend)
{
  vtkDataArray* first = array.pieces.front().array;
  row.array = array.name;
  row.isOnCells = array.isOnCells;
  if (const std::string reason = whyKeptPlain(array); !reason.empty())
  {
    row.values = array.valueCount();
    row.rawBytes = first->GetDataType() == VTK_BIT ? ceilDiv(row.values, 8)
                                                   : row.values * first->GetDataTypeSize();
    row.compressedBytes = row.rawBytes;
    row.bound = 0;
    row.backend = "none";
    row.note = "Not compressed: " + reason;
    return {};
  }
  std::vector<zfp::Piece> pieces;
  pieces.reserve(array.pieces.size());
  for (const ArrayPiece& piece : array.pieces)
  {
    const SparseForm form = sparseFormOf(piece.array, piece.size, backend);
    pieces.push_back({ form ? form : sourceOf(piece.array, piece.size), piece.blanks });
    const Shape& raw = form ? form->values()->shape() : pieces.back().source->shape();
    row.values += product(raw.size) * raw.components;
    row.rawBytes += raw.bytes() + (form ? form->topology().bytes() : 0);
  }
  return pieces;
}

void addPiece(ReportRow& row, const sparse::CompressedPiece& whole)
{
  row.compressedBytes += whole.source->storedBytes();
  for (const ComponentComparison& component : whole.comparison.components)
  {
    row.comparison.include(component);
  }
  const zfp::CompressedPiece& piece = whole.coded;
  if (!piece.array)
  {
    row.backend = row.backend.empty() ? "none" : row.backend;
    return;
  }
  const bool isAlike =
    row.backend.empty() || row.backend == "none" || row.backend == nameOf(piece.backend);
  row.backend = isAlike ? nameOf(piece.backend) : "GPU and CPU";
  for (int component = 0; component < piece.array->shape().components; ++component)
  {
    const auto& [parameters, guard] = piece.array->coding(component);
    if (parameters.blockBits > 0)
    {
      row.rate = std::fmax(row.rate, parameters.rate());
    }
    if (!guard || std::isfinite(guard->bound))
    {
      row.bound = std::fmax(row.bound, guard ? guard->bound : 0);
    }
    if (guard)
    {
      row.fills.insert(guard->fills.begin(), guard->fills.end());
    }
  }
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
  addColumn<vtkStringArray>(table, "FillValues", rows,
    [](Row row) { return listOf({ row.fills.begin(), row.fills.end() }); });
  addColumn<vtkStringArray>(
    table, "Association", rows, [](Row row) { return row.isOnCells ? "CELLS" : "POINTS"; });
  addColumn<vtkStringArray>(table, "Note", rows, &ReportRow::note);
}

} // namespace vkern
