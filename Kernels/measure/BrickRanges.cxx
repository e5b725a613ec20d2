#include "measure/BrickRanges.h"

#include "core/Overlaps.h"
#include "measure/BrickRangesKernels.h"

namespace vkern
{
namespace
{

constexpr Index kBricksPerChunkSide = 4;

int logOfSideFor(const Index3& size)
{
  return kLogOfBrickValues / dimsOf(size);
}

ChunkGrid cubesOf(const Index3& size, Index side)
{
  return { size, perAxis([&](int axis) { return std::clamp<Index>(size[axis], 1, side); }) };
}

/// Returns the cubes of `grid` that `box` touches, as a box in the lattice of all cubes.
Box touchedBy(const Box& box, const ChunkGrid& grid)
{
  return boxSpanning(
    [&](int axis)
    {
      return std::pair(box.origin[axis] / grid.side[axis], ceilDiv(box.end(axis), grid.side[axis]));
    });
}

/// Calls `visit` with each position in `part`, as its number among those of `all`.
template <class Visit>
void forEachIn(const Box& part, const Box& all, Visit visit)
{
  const Box box = part.relativeTo(all.origin);
  for (Index z = box.origin[2]; z < box.end(2); ++z)
  {
    for (Index y = box.origin[1]; y < box.end(1); ++y)
    {
      for (Index x = box.origin[0]; x < box.end(0); ++x)
      {
        visit(flatten({ x, y, z }, all.size));
      }
    }
  }
}

} // namespace

ChunkGrid BrickRanges::bricksOf(const Index3& size)
{
  return cubesOf(size, Index{ 1 } << logOfSideFor(size));
}

BrickRanges::BrickRanges(const ChunkGrid& chunks, const Interval& whole)
  : chunks_(chunks)
  , bricks_(bricksOf(chunks.size))
  , whole_(whole)
  , ofChunks_(chunks.count())
{
}

Interval BrickRanges::in(const Box& box) const
{
  const Box inside = box.intersection({ {}, chunks_.size });
  Interval range;
  if (inside.isEmpty())
  {
    return range;
  }
  const Box touched = touchedBy(inside, bricks_);
  forEachIn(touchedBy(inside, chunks_), { {}, chunks_.counts() },
    [&](Index chunk)
    {
      const std::vector<Interval>& own = of(chunk);
      if (own.size() <= 1)
      {
        range.include(own.empty() ? whole_ : own.front());
        return;
      }
      const Box all = bricksIn(chunk);
      forEachIn(all.intersection(touched), all, [&](Index brick) { range.include(own[brick]); });
    });
  return { std::max(range.lowest, whole_.lowest), std::min(range.highest, whole_.highest) };
}

Box BrickRanges::bricksIn(Index chunk) const
{
  return touchedBy(chunks_[chunk].intersection({ {}, chunks_.size }), bricks_);
}

const std::vector<Interval>& BrickRanges::of(Index chunk) const
{
  const OfChunk& own = ofChunks_[chunk];
  return own.isMeasured.load(std::memory_order_acquire) ? own.measured : own.assumed;
}

void BrickRanges::assume(Index chunk, std::vector<Interval> ranges)
{
  ofChunks_[chunk].assumed = std::move(ranges);
}

void BrickRanges::measure(const Box& box, const View& values, Stage& stage)
{
  const auto valuesOf = [&](Index chunk)
  { return chunks_[chunk].intersection({ {}, chunks_.size }); };
  const std::vector<Index> wanted = filtered(chunks_.touching(box),
    [&](Index chunk)
    {
      const OfChunk& own = ofChunks_[chunk];
      return !own.isMeasured && own.assumed.size() <= 1 && box.contains(valuesOf(chunk));
    });
  if (wanted.empty())
  {
    return;
  }
  const Box measured = boundsOf(mapped(wanted, valuesOf));
  const Box bricks = touchedBy(measured, bricks_);
  const auto keepAll = [this, wanted, bricks](void* host)
  {
    for (const Index chunk : wanted)
    {
      keep(chunk, static_cast<const Interval*>(host), bricks);
    }
  };
  const BrickJob job{ withoutUnitAxes(values.crop(measured.relativeTo(box.origin)), chunks_.size),
    logOfSideFor(chunks_.size), product(bricks.size),
    static_cast<Interval*>(
      stage.output(product(bricks.size) * Index{ sizeof(Interval) }, keepAll)) };
  dispatch(stage.space(),
    [&](auto target) { measureBricksOn<decltype(target)::value>(job, stage.stream()); });
}

/// Takes the ranges of a box of bricks that contains those of the chunk.
void BrickRanges::keep(Index chunk, const Interval* ranges, const Box& bricks)
{
  std::vector<Interval> own;
  own.reserve(product(bricksIn(chunk).size));
  forEachIn(bricksIn(chunk), bricks, [&](Index brick) { own.push_back(ranges[brick]); });
  const Interval first = own.front();
  const bool areAlike = allOf(own, [&](const Interval& range)
    { return range.lowest == first.lowest && range.highest == first.highest; });

  const std::scoped_lock lock(mutex_);
  if (OfChunk& kept = ofChunks_[chunk]; !kept.isMeasured)
  {
    kept.measured = areAlike ? std::vector{ first } : std::move(own);
    kept.isMeasured = true;
  }
}

std::shared_ptr<const BrickRanges> measureBrickRanges(
  const Source& source, int component, Backend backend, const Progress& progress)
{
  const Shape& shape = source.shape();
  const Index side = kBricksPerChunkSide << logOfSideFor(shape.size);
  const auto ranges = std::make_shared<BrickRanges>(cubesOf(shape.size, side));
  if (product(shape.size) == 0)
  {
    return ranges;
  }
  runOn(backend, source.workload(shape.bytes()),
    [&](Backend chosen)
    {
      const Index3 suitable = tilesToRead(chosen, source)[0].size;
      const Tiling tiles(shape.size, std::lcm(side, source.grain()), product(suitable));
      forEachTile(chosen, tiles.count(), progress, [&](Index tile, Stage& stage)
        { ranges->measure(tiles[tile], source.read(tiles[tile], stage)[component], stage); });
    });
  return ranges;
}

} // namespace vkern
