#include "Compression/ArrayCompression.h"

#include "Arrays/ArraySource.h"
#include "Arrays/MissingValues.h"
#include "Arrays/Promise.h"
#include "Arrays/Table.h"
#include "Compression/CompressionSettings.h"
#include "Compression/ErrorField.h"
#include "Grid/GridPoints.h"
#include "source/JoinedSource.h"
#include "sparse/SparseArray.h"

#include <vtkDataSetAttributes.h>
#include <vtkStructuredGrid.h>

#include <chrono>
#include <cmath>

namespace vkern
{
namespace
{

using Clock = std::chrono::steady_clock;

Index bytesNotIn(std::set<const Source*>& counted, const Source& source)
{
  if (const auto* joined = dynamic_cast<const JoinedSource*>(&source))
  {
    return sumOf(
      joined->pieces(), [&](const Piece& part) { return bytesNotIn(counted, *part.values); });
  }
  return counted.insert(&source).second ? source.storedBytes() : 0;
}

/// Pieces may share their stored form. `counted` has the forms whose bytes an earlier piece counts.
CompressedPiece keptPieceOf(
  const Backing& backing, const Fills& fills, std::set<const Source*>& counted)
{
  CompressedPiece piece;
  piece.source = backing.source;
  piece.comparison.includeExact(
    backing.measured.components.empty() ? rangesOf(*backing.source) : backing.measured);
  piece.countedBytes = bytesNotIn(counted, *backing.source);
  piece.fills = fills;
  piece.bound = 0;
  return piece;
}

/// A reader that splits a sparse array among ranks decodes its active values.
bool isCoded(const CompressedPiece& kept)
{
  const auto array = sparse::asSparse(kept.source);
  return array ? array->values()->storedBytes() < array->values()->shape().bytes()
               : kept.source != nullptr;
}

/// Collective.
History historyOf(const VolumeArray& array, const Request& request, const Ranks& ranks)
{
  Fills wanted = request.carriedFills;
  addFills(
    wanted, fillsInType(request.fills, scalarTypeOfVtk(array.pieces.front().array->GetDataType())));
  const std::string settings = settingsOf(request);
  bool differs = wanted != fillValuesOf(array);
  std::set<const Source*> counted;
  History history{ 0, std::vector<CompressedPiece>(array.pieces.size()) };
  for (std::size_t index = 0; index < array.pieces.size(); ++index)
  {
    const ArrayPiece& piece = array.pieces[index];
    const std::optional<HeldPromise> promise = promiseOf(piece.array, piece.size);
    history.bound = std::max(history.bound, promise ? promise->bound : 0);
    if (promise && promise->backing.source && promise->settings == settings)
    {
      history.kept[index] = keptPieceOf(promise->backing, wanted, counted);
    }
    differs |= rankOf(piece.array) == kHere && !history.kept[index].source;
  }
  const std::vector<double> bounds = ranks.allGather(history.bound);
  history.bound = *std::max_element(bounds.begin(), bounds.end());
  if (ranks.any(differs) || !ranks.any(anyOf(history.kept, isCoded)))
  {
    history.kept.clear();
  }
  return history;
}

std::string noteOn(
  const ReportRow& row, ScalarType type, const Request& request, const History& history)
{
  if (!history.kept.empty())
  {
    return "Not coded again: it already has these settings";
  }
  std::string note;
  if (!isFloating(type) && !request.lossyIntegers && request.mode != Mode::Lossless)
  {
    note = "Lossless: it holds integers, and LossyIntegers is off";
  }
  else if (isFloating(type) && row.exactness == Exactness::WholeNumbers)
  {
    note = row.bound > 0 ? "Partly lossless: some components hold" : "Lossless: it holds";
    note += " only whole numbers, and LossyIntegers is off";
  }
  else if (row.exactness == Exactness::BoundTooFine)
  {
    note = isFloating(type) ? "Lossless: the bound is too fine for the precision of its values"
                            : "Lossless: its integers are too large to be rounded";
  }
  if (history.bound > 0)
  {
    note += note.empty() ? "" : ". ";
    note += "The input was already off by up to " + listOf({ history.bound });
  }
  return note;
}

double secondsSince(Clock::time_point start)
{
  return std::chrono::duration<double>(Clock::now() - start).count();
}

/// Compresses the points of this rank's grids that have one type. Blocks are coded apart, since a
/// lossless result does not depend on the split.
void compressPointsOf(const std::vector<vtkDataSet*>& grids, Backend backend, ReportRow& row)
{
  std::vector<CompressedPiece> results(grids.size());
  std::vector<Piece> pieces;
  std::set<const Source*> counted;
  for (std::size_t index = 0; index < grids.size(); ++index)
  {
    vtkDataArray* points = geometryOf(grids[index]).front();
    const Index3 size = sizeOf(grids[index], false);
    if (const Backing backing = currentBackingOf(points, size); backing.source)
    {
      results[index] = keptPieceOf(backing, {}, counted);
    }
    else
    {
      pieces.push_back({ sourceOf(points, size) });
    }
  }
  const std::vector<CompressedPiece> fresh = zfp::compress(pieces, zfp::losslessWith({}), backend);
  for (std::size_t index = 0, taken = 0; index < grids.size(); ++index)
  {
    const CompressedPiece& result = results[index].source ? results[index] : fresh[taken++];
    storePoints(row, grids[index], result, backend);
  }
}

} // namespace

void storeResults(ReportRow& row, const VolumeArray& array,
  const std::vector<CompressedPiece>& results, const Request& request, Backend backend,
  const Ranks& ranks, const History& history)
{
  for (const CompressedPiece& result : results)
  {
    if (result.source)
    {
      addPiece(row, result);
    }
  }
  row = ranks.allReduce(std::vector{ row }).front();
  row.note =
    noteOn(row, scalarTypeOfVtk(array.pieces.front().array->GetDataType()), request, history);
  const Promise promise{ history.bound +
      (std::isnan(row.bound) ? row.comparison.maxError : row.bound),
    settingsOf(request) };
  row.bound += history.bound;

  for (std::size_t piece = 0; piece < results.size(); ++piece)
  {
    if (const CompressedPiece& result = results[piece]; result.source)
    {
      const ArrayPiece& plain = array.pieces[piece];
      const vtkSmartPointer<vtkDataArray> compressed =
        newOnDemandArray(result.source, result.comparison.ranges, plain.array, backend);
      setFillValues(compressed, row.fills);
      setPromise(compressed, promise);
      plain.attributes->AddArray(compressed);
    }
  }
}

ReportRow compressArray(const VolumeArray& array, const PieceLayout& layout, const Request& request,
  Job& job, bool addsErrors)
{
  const auto start = Clock::now();
  const Progress progress = job.progressOn(array);
  ReportRow row;
  const std::vector<Piece> pieces = startRow(row, array, job.backend, layout.extents);
  if (pieces.empty())
  {
    return job.ranks().allReduce(std::vector{ row }).front();
  }
  const History history = historyOf(array, request, job.ranks());
  const std::vector<CompressedPiece> results = history.kept.empty()
    ? zfp::compress(pieces, request, job.backend, progress, layout)
    : history.kept;
  storeResults(row, array, results, request, job.backend, job.ranks(), history);
  row.seconds = secondsSince(start);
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

ReportRow emptyPointsRow()
{
  ReportRow row;
  row.array = "Points";
  row.note = "Lossless: these are the grid's points";
  return row;
}

void storePoints(ReportRow& row, vtkDataSet* grid, const CompressedPiece& result, Backend backend)
{
  addPiece(row, result);
  setPointsOf(grid,
    newOnDemandArray(result.source, result.comparison.ranges, geometryOf(grid).front(), backend));
}

std::map<int, std::vector<vtkDataSet*>> startPointsRow(
  ReportRow& row, PieceLayoutCache& layouts, const Job& job)
{
  const std::vector<vtkDataSet*> grids = filtered(
    job.grids, [](vtkDataSet* grid) { return vtkStructuredGrid::SafeDownCast(grid) != nullptr; });
  if (grids.empty())
  {
    return {};
  }
  row = emptyPointsRow();
  std::map<int, std::vector<vtkDataSet*>> byType;
  const std::vector<PieceExtent>& extents = layouts.of(grids, false).extents;
  for (std::size_t index = 0; index < grids.size(); ++index)
  {
    const std::vector<vtkDataArray*> points = geometryOf(grids[index]);
    const Index count = product(sizeOf(grids[index], false));
    if (!points.empty() && holdsNumbers(points[0]) && points[0]->GetNumberOfTuples() == count)
    {
      const auto sizeOfBox = [](const Box& box) { return product(box.size); };
      const Index values = 3 * (extents.empty() ? count : sumOf(extents[index].owned, sizeOfBox));
      row.values += values;
      row.rawBytes += values * points[0]->GetDataTypeSize();
      byType[points[0]->GetDataType()].push_back(grids[index]);
    }
  }
  return byType;
}

std::vector<ReportRow> compressPoints(PieceLayoutCache& layouts, const Job& job)
{
  const auto start = Clock::now();
  ReportRow row;
  const auto byType = startPointsRow(row, layouts, job);
  if (row.array.empty())
  {
    return {};
  }
  for (const auto& [type, ofType] : byType)
  {
    compressPointsOf(ofType, job.backend, row);
  }
  row.seconds = secondsSince(start);
  return job.ranks().allReduce(std::vector{ row });
}

} // namespace vkern
