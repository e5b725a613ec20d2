// Finds the edges and the cells that the surface crosses, and connects them. It reads only masks.
#pragma once

#include "contour/Classification.h"
#include "core/BitCount.h"

VKERN_TARGET_BEGIN

namespace contour
{

/// A row's bits, and the same from one point further along x.
struct RowPair
{
  Row here;
  Row next;
};

/// The masks in and around a block. `side` is -1, 0 or 1 for the blocks along x.
class Masks
{
public:
  VKERN_INLINE Masks(const Job& job, const Visit& visit)
    : job_(job)
    , visit_(visit)
  {
  }

  /// Returns the rows along the four edges of a row of cells. Axes of length one repeat a row.
  VKERN_INLINE RowPair cornersOf(const Row* mask, int side, int y, int z, int edge) const
  {
    y += job_.dims > 1 ? edge % 2 : 0;
    z += job_.dims > 2 ? edge / 2 : 0;
    const Row here = rowOf(mask, side, y, z);
    return { here, here >> 1 | rowOf(mask, side + 1, y, z) << 63 };
  }

  /// Returns the cells of a row that can have a part of the surface.
  VKERN_INLINE Row cellsIn(int side, int y, int z) const
  {
    Row cells = Span(job_.cells, plus(visit_.origin, { Index{ side } * kSide, y, z })).bits();
    for (int edge = 0; visit_.isNearGaps && cells != 0 && edge < 4; ++edge)
    {
      const RowPair missing = cornersOf(job_.missing, side, y, z, edge);
      cells &= ~(missing.here | missing.next | (job_.hidden ? rowOf(job_.hidden, side, y, z) : 0));
    }
    return cells;
  }

  /// Returns the points of a row that are a lower corner, on y and z, of such a cell.
  VKERN_INLINE Row pointsOfCellsIn(int y, int z) const
  {
    const Row cells = cellsIn(0, y, z);
    return cells | cells << 1 | ((cells & 1) != 0 ? 0 : cellsIn(-1, y, z) >> 63);
  }

private:
  VKERN_INLINE Row rowOf(const Row* mask, int side, int y, int z) const
  {
    const Neighbour block = visit_.neighbours[neighbourAt(side * kSide, y, z)];
    return block.masks >= 0
      ? mask[(Index{ block.masks } * job_.planes + (z & 63)) * job_.rows + (y & 63)]
      : mask == job_.above && block.isAbove ? ~Row{}
                                            : 0;
  }

  const Job& job_;
  const Visit& visit_;
};

/// What the surface crosses in one row.
class CrossedRow
{
public:
  VKERN_INLINE CrossedRow(const Job& job, const Visit& visit, int y, int z)
    : job_(job)
    , masks_(job, visit)
    , y_(y)
    , z_(z)
  {
    Row any = 0;
    Row all = ~Row{};
    VKERN_UNROLL
    for (int edge = 0; edge < 4; ++edge)
    {
      above_[edge] = masks_.cornersOf(job.above, 0, y, z, edge);
      any |= above_[edge].here | above_[edge].next;
      all &= above_[edge].here & above_[edge].next;
    }
    mixed_ = any & ~all;
  }

  VKERN_INLINE bool isEmpty() const { return mixed_ == 0; }
  VKERN_INLINE Row cells() const { return mixed_ & masks_.cellsIn(0, y_, z_); }

  /// An edge counts only if one of the cells around it does.
  VKERN_INLINE Row edgesAlong(int axis) const
  {
    const Row crossed = above_[0].here ^ (axis == 0 ? above_[0].next : above_[axis].here);
    Row used = 0;
    for (int cell = 0; (crossed & ~used) != 0 && cell < (axis == 0 ? 4 : 2); ++cell)
    {
      used |= axis == 0 ? masks_.cellsIn(0, y_ - cell % 2, z_ - cell / 2)
                        : masks_.pointsOfCellsIn(y_ - (axis == 2) * cell, z_ - (axis == 1) * cell);
    }
    return crossed & used;
  }

  VKERN_INLINE int caseAt(int x) const
  {
    int bits = 0;
    VKERN_UNROLL
    for (int edge = 0; edge < 4; ++edge)
    {
      bits |= static_cast<int>((above_[edge].here >> x & 1) | (above_[edge].next >> x & 1) << 1)
        << 2 * edge;
    }
    return bits;
  }

  /// Returns how many cells of the result lie in `cells`.
  VKERN_INLINE int countIn(Row cells) const
  {
    int count = 0;
    forEachBit(cells, [&](int x) { count += job_.cases->counts[caseAt(x)]; });
    return count;
  }

private:
  const Job& job_;
  Masks masks_;
  int y_;
  int z_;
  RowPair above_[4];
  Row mixed_;
};

/// Returns the neighbours that lie from `before` points below to `after` points above some points
/// of a row.
VKERN_INLINE std::uint32_t neighboursNear(Row points, int y, int z, int before, int after)
{
  const auto spread = [&](std::uint32_t bits, int distance, bool goesDown, bool goesUp)
  { return bits | (goesDown ? bits >> distance : 0) | (goesUp ? bits << distance : 0); };
  const std::uint32_t alongX = spread(
    points != 0 ? 1U << kItself : 0, 1, (points & before) != 0, points >> (kSide - after) != 0);
  return spread(
    spread(alongX, 3, y < before, y + after >= kSide), 9, z < before, z + after >= kSide);
}

VKERN_INLINE void count(const Job& job, int visit, int z)
{
  PlaneCount total{};
  for (int y = 0; y < job.rows; ++y)
  {
    const CrossedRow row(job, job.visits[visit], y, z);
    if (row.isEmpty())
    {
      continue;
    }
    const Row edges[3] = { row.edgesAlong(0), row.edgesAlong(1), row.edgesAlong(2) };
    const Row starts = edges[0] | edges[1] | edges[2];
    const Row cells = row.cells();
    total.points += countBits(edges[0]) + countBits(edges[1]) + countBits(edges[2]);
    total.cells += row.countIn(cells);
    total.reach.ends |= unsigned{ starts != 0 } << kItself |
      static_cast<unsigned>(edges[0] >> 63) << neighbourAt(kSide, 0, 0) |
      unsigned{ edges[1] != 0 } << neighbourAt(0, y + 1, 0) |
      unsigned{ edges[2] != 0 } << neighbourAt(0, 0, z + 1);
    total.reach.gradients |= neighboursNear(starts, y, z, 1, 2);
    total.reach.corners |= neighboursNear(cells, y, z, 0, 1);
    total.columns |= starts | cells;
    total.rows |= Row{ (starts | cells) != 0 } << y;
  }
  job.counts[visit * job.planes + z] = total;
}

VKERN_INLINE NumberedRow& numberedRowOf(const Job& job, int visit, int y, int z)
{
  return job.numbered[(Index{ visit } * job.planes + z) * job.rows + y];
}

VKERN_INLINE void number(const Job& job, int visit, int z)
{
  const Visit& own = job.visits[visit];
  std::uint32_t point = own.starts.points[z];
  std::uint32_t cell = own.starts.cells[z];
  forEachBit(z < own.numberedPlanes ? own.starts.rows[z] : 0,
    [&](int y)
    {
      const CrossedRow row(job, own, y, z);
      NumberedRow numbered{ {}, point, cell };
      VKERN_UNROLL
      for (int axis = 0; axis < 3; ++axis)
      {
        numbered.edges[axis] = row.edgesAlong(axis);
        point += countBits(numbered.edges[axis]);
      }
      cell += visit < job.ownVisits ? row.countIn(row.cells()) : 0;
      numberedRowOf(job, visit, y, z) = numbered;
    });
}

/// Returns the number of the point on an edge of a cell.
VKERN_INLINE Index pointOn(const Job& job, const Visit& own, int edge, int x, int y, int z)
{
  x += edge & 1;
  y += edge >> 1 & 1;
  z += edge >> 2 & 1;
  const int axis = edge >> 3;
  const int visit = own.upperVisits[(x >> 6) + 2 * (y >> 6) + 4 * (z >> 6)];
  const NumberedRow& row = numberedRowOf(job, visit, y & 63, z & 63);
  return job.visits[visit].firstPoint + row.firstPoint + countBitsBelow(row.edges[axis], x & 63) +
    countBits(axis > 0 ? row.edges[0] : 0) + countBits(axis > 1 ? row.edges[1] : 0);
}

VKERN_INLINE void connect(const Job& job, int visit, int y, int z)
{
  const Visit& own = job.visits[visit];
  if ((own.starts.rows[z] >> y & 1) == 0)
  {
    return;
  }
  const auto originAt = [&](int x, int axis)
  {
    const auto byte = [](int value) { return static_cast<std::uint8_t>(value); };
    return Origin{ visit, byte(x), byte(y), byte(z), byte(axis) };
  };
  const NumberedRow numbered = numberedRowOf(job, visit, y, z);
  Index point = own.firstPoint - job.visits[0].firstPoint + numbered.firstPoint;
  VKERN_UNROLL
  for (int axis = 0; axis < 3; ++axis)
  {
    forEachBit(numbered.edges[axis], [&](int x) { job.pointOrigins[point++] = originAt(x, axis); });
  }

  const CrossedRow row(job, own, y, z);
  Index cell = own.firstCell - job.visits[0].firstCell + numbered.firstCell;
  forEachBit(row.cells(),
    [&](int x)
    {
      const int cellCase = row.caseAt(x);
      const int count = job.cases->counts[cellCase];
      for (int corner = 0; corner < count * job.dims; ++corner)
      {
        const Index id = pointOn(job, own, job.cases->edges[cellCase][corner], x, y, z);
        const Index place = cell * job.dims + corner;
        job.connectivity.type == ScalarType::Int32
          ? static_cast<std::int32_t*>(job.connectivity.data)[place] = static_cast<std::int32_t>(id)
          : static_cast<std::int64_t*>(job.connectivity.data)[place] = id;
      }
      for (int own = 0; job.cellOrigins && own < count; ++own)
      {
        job.cellOrigins[cell + own] = originAt(x, 0);
      }
      cell += count;
    });
}

} // namespace contour

VKERN_TARGET_END
