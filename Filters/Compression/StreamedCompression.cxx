#include "Compression/StreamedCompression.h"

#include "Arrays/MemoryLimit.h"
#include "Compression/ArrayCompression.h"
#include "Compression/SizeForecast.h"
#include "Compression/StreamedArray.h"
#include "Grid/GridPoints.h"
#include "core/Error.h"
#include "core/Overlaps.h"
#include "exec/FreeMemory.h"

#include <vtkDataSetAttributes.h>

#include <chrono>

namespace vkern
{
namespace
{

using Clock = std::chrono::steady_clock;

/// Returns the slabs in an order in which the first few are spread over the piece.
std::vector<Box> slabsOf(const SubExtentInput& input, vtkDataSet* model)
{
  const Box& whole = input.whole();
  const std::vector<Box> slabs = zfp::SlabCompressor::slabsOf(
    whole.size, input.piece(true).relativeTo(whole.origin), input.pointsPerSlab(model));
  std::size_t step = slabs.size() * 618 / 1000;
  while (std::gcd(step, slabs.size()) != 1)
  {
    ++step;
  }
  return generated(slabs.size(),
    [&](std::size_t turn) { return slabs[turn * step % slabs.size()].movedBy(whole.origin); });
}

/// A single layer of points would be a grid with cells of its own.
Box withCells(const Box& points, const Box& whole)
{
  return boxSpanning(
    [&](int axis)
    {
      const Index first = std::min(points.origin[axis], whole.end(axis) - 2);
      return std::pair(first, std::max(points.end(axis), first + 2));
    })
    .intersection(whole);
}

int arrayCountOf(vtkDataSet* grid)
{
  return attributesOf(grid, false)->GetNumberOfArrays() +
    attributesOf(grid, true)->GetNumberOfArrays();
}

void requireRoomForPlain(const std::vector<StreamedArray>& arrays)
{
  const double bytes = sumOf(arrays, &StreamedArray::plainBytes);
  if (const auto free = static_cast<double>(freeMemory()); bytes > free)
  {
    const auto largest =
      std::max_element(arrays.begin(), arrays.end(), [](const auto& first, const auto& second)
        { return first.plainBytes() < second.plainBytes(); });
    throw InputError("The arrays that stay uncompressed, such as '" + nameOf(largest->array()) +
      "', would take " + inGibibytes(bytes) + ", but there is room for " + inGibibytes(free) +
      ". Compress them too, if need be as 'Lossless' in ArraySettings, or switch them off in the "
      "reader.");
  }
}

void runPasses(const SubExtentInput& input, vtkDataSet* model, std::vector<StreamedArray>& arrays,
  const Progress& progress)
{
  const std::vector<Box> slabs = slabsOf(input, model);
  const std::vector<Index> counts = input.ranks().allGather(static_cast<Index>(slabs.size()));
  const Index turns = *std::max_element(counts.begin(), counts.end());
  for (Index pass = 0;; ++pass)
  {
    Index passes = pass;
    for (const StreamedArray& array : arrays)
    {
      passes = std::max(passes, pass + array.passesLeft());
    }
    if (passes == pass)
    {
      return;
    }
    SizeForecast forecast(product(input.piece(true).size));
    for (Index turn = 0; turn < turns; ++turn)
    {
      partOf(progress, pass * turns + turn, 1, passes * turns); // reports it, and may abort
      const Box slab = turn < static_cast<Index>(slabs.size()) ? slabs[turn] : Box();
      const Box points =
        boundsOf(mapped(arrays, [&](const StreamedArray& array) { return array.pointsFor(slab); }));

      // A rank that needs nothing still takes its part in the source's collective calls.
      vtkDataSet* data =
        input.read(points.isEmpty() ? input.probe() : withCells(points, input.whole()));
      if (arrayCountOf(data) != arrayCountOf(model))
      {
        throw InputError(StreamedArray::kUnequalArrays);
      }
      if (!slab.isEmpty())
      {
        for (StreamedArray& array : arrays)
        {
          array.add(slab, data);
        }
        forecast.add(product(slab.size), sumOf(arrays, &StreamedArray::storedBytes));
      }
    }
    for (StreamedArray& array : arrays)
    {
      array.endPass(input.ranks());
    }
  }
}

} // namespace

std::vector<ReportRow> compressStreamed(const SubExtentInput& input, const Job& job,
  const std::vector<Request>& requests, bool compressesPoints)
{
  const auto start = Clock::now();
  vtkDataSet* grid = job.grids.front();
  const Box real = input.piece(false);
  std::vector<StreamedArray> arrays = StreamedArray::allOf(grid, input.whole(), input.piece(true));
  const auto streamOf = [&](vtkAbstractArray* wanted) -> StreamedArray&
  {
    return *std::find_if(arrays.begin(), arrays.end(),
      [&](const StreamedArray& array) { return array.array() == wanted; });
  };
  std::vector<ReportRow> rows(job.arrays.size());
  std::vector<const StreamedArray*> coded(rows.size());
  for (std::size_t index = 0; index < rows.size(); ++index)
  {
    StreamedArray& array = streamOf(job.arrays[index].pieces.front().array);
    if (startRow(rows[index], job.arrays[index], array.valuesOwnedIn(real)))
    {
      array.compress(real, requests[index], job.backend);
      coded[index] = &array;
    }
  }
  vtkDataArray* positions =
    compressesPoints && geometryOf(grid).size() == 1 ? geometryOf(grid).front() : nullptr;
  if (positions)
  {
    streamOf(positions).compress(real, zfp::losslessWith({}), job.backend);
  }
  requireRoomForPlain(arrays);
  runPasses(input, grid, arrays, job.progress);

  setExtent(grid, input.piece(true));
  if (!(input.piece(true) == real))
  {
    grid->GenerateGhostArray(asExtent(real).data());
  }
  for (std::size_t index = 0; index < rows.size(); ++index)
  {
    if (coded[index])
    {
      storeResults(rows[index], job.arrays[index], { coded[index]->result() }, requests[index],
        job.backend, input.ranks());
    }
    else
    {
      rows[index] = input.ranks().allReduce(std::vector{ rows[index] }).front();
    }
  }
  if (positions)
  {
    ReportRow row = emptyPointsRow();
    row.values = streamOf(positions).valuesOwnedIn(real);
    row.rawBytes = row.values * positions->GetDataTypeSize();
    storePoints(row, grid, streamOf(positions).result(), job.backend);
    append(rows, input.ranks().allReduce(std::vector{ row }));
  }

  // The arrays have shared their passes, and so they share the time.
  const double seconds = std::chrono::duration<double>(Clock::now() - start).count();
  const auto bytes = static_cast<double>(sumOf(rows, &ReportRow::rawBytes));
  for (ReportRow& row : rows)
  {
    row.seconds = seconds * static_cast<double>(row.rawBytes) / bytes;
  }
  return rows;
}

} // namespace vkern
