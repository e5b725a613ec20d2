#include "Sparse/PieceMerge.h"

#include "Arrays/MemoryLimit.h"
#include "Grid/Blanking.h"
#include "source/Resident.h"

#include <vtkDataSetAttributes.h>

namespace vkern
{

PieceMerge::PieceMerge(const OwnedPiece& piece, const std::optional<sparse::MergeInput>& own,
  const std::optional<sparse::MergeInput>& other)
  : grid(piece.grid)
{
  const int side = (own ? own : other).value_or(sparse::MergeInput()).map.topology.layout.side();
  const sparse::Topology none({ piece.all, side });
  first = own.value_or(sparse::MergeInput{ { none }, {}, none });
  second = other.value_or(sparse::MergeInput{ { none }, {}, none });
  const Index3 move = minus(piece.all.origin, second.map.topology.layout.domain.origin);
  second.map = shift(second.map, move);
  second.blanked = sparse::shift({ second.blanked }, move).topology;
  for (sparse::Cover& cover : second.covers)
  {
    cover.box = cover.box.movedBy(move);
  }
}

Workload PieceMerge::workload() const
{
  return sparse::mapWorkload(
    first.map.bytes() + second.map.bytes(), sparse::kMergedBytesPerCoreSecond);
}

sparse::MergeResult PieceMerge::run(sparse::Overlay overlay, sparse::Operation operation,
  const MergeFormats& formats, Backend backend, const Progress& progress) const
{
  sparse::MergeResult result;
  if (overlay == sparse::Overlay::Difference)
  {
    runInSpace(backend, workload(), progress,
      [&](Space space)
      {
        result.map =
          merge(first.map.in(space), { second.map.topology.in(space) }, overlay, operation)
            .in(Space::Host);
      });
    return result;
  }
  const sparse::VolumeMerge merge(first, second, overlay, operation, formats.byName());
  requireMemory("The grids differ in their extents or arrays, and the voxels where the result is "
                "not its background would take",
    merge.activatedBytes(), "Give both grids the same extent, or backgrounds of 0");
  runInSpace(backend, workload(), progress, [&](Space space) { result = merge.run(space); });
  return result;
}

void PieceMerge::unblankWhereFilled(const sparse::BlockMap& result, bool ofCells) const
{
  const auto isOther = [&](const std::string& name)
  { return !tellsBlanking(name) && !result.find(name); };
  if (first.blanked.voxels == 0 ||
    anyOf(arraysIn(attributesOf(grid, ofCells)),
      [&](vtkAbstractArray* array) { return isOther(nameOf(array)); }))
  {
    return;
  }
  const Box& domain = first.map.topology.layout.domain;
  unblank(grid, ofCells,
    [&, stillBlanked = second.blanked.view()](Index entry)
    {
      const Index3 voxel = plus(domain.origin, unflatten(entry, domain.size));
      return stillBlanked.placeOf(voxel) == sparse::kAbsent &&
        anyOf(second.covers, [&](const sparse::Cover& cover) { return holds(cover.box, voxel); });
    });
}

} // namespace vkern
