#include "sparse/Corners.h"

#include "source/Resident.h"
#include "sparse/MapOperations.h"

#include <utility>

namespace vkern::sparse
{
namespace
{

/// The places of the points of one block of cells, which reach into the next block on each axis.
/// A row of points is looked up when a cell first needs it.
class PointRows
{
public:
  explicit PointRows(const TopologyView& corners)
    : corners_(corners)
    , side_(corners.layout.side())
  {
  }

  void moveTo(const Index3& corner)
  {
    corner_ = corner;
    std::fill_n(blocks_, 8, kUnknown);
    std::fill_n(isKnown_, side_ + 1, 0);
  }

  /// Of the active points of that row. Those of the others mean nothing.
  const Index* row(int y, int z)
  {
    Index* places = places_[z][y];
    if ((isKnown_[z] >> y & 1) == 0)
    {
      isKnown_[z] |= 1U << y;
      const int bit = corners_.layout.bitOf({ 0, y, z });
      const int neighbour = 2 * (y / side_) + 4 * (z / side_);
      const Index block = blockOf(neighbour);
      const MaskWord mask = corners_.maskOf(block, bit / kWordBits);
      Index place = mask == 0
        ? 0
        : corners_.startOf(block, bit / kWordBits) + countBitsBelow(mask, bit % kWordBits);
      for (int x = 0; x < side_; ++x)
      {
        places[x] = place;
        place += mask >> (bit % kWordBits + x) & 1;
      }
      const bool reachesOn = mask >> (bit % kWordBits + side_ - 1) & 1;
      places[side_] = reachesOn ? corners_.placeOf(blockOf(neighbour + 1), bit) : kAbsent;
    }
    return places;
  }

private:
  static constexpr Index kUnknown = -2;
  static constexpr int kLongest = 17;

  Index blockOf(int neighbour)
  {
    if (blocks_[neighbour] == kUnknown)
    {
      blocks_[neighbour] = corners_.findBlock(plus(corner_,
        { (neighbour & 1) * side_, (neighbour >> 1 & 1) * side_, (neighbour >> 2) * side_ }));
    }
    return blocks_[neighbour];
  }

  TopologyView corners_;
  int side_;
  Index3 corner_{};
  Index blocks_[8] = {};
  std::uint32_t isKnown_[kLongest] = {};
  Index places_[kLongest][kLongest][kLongest] = {};
};

} // namespace

Topology cornersOf(const Topology& cells, const Index3& pointCounts, Backend backend)
{
  Topology corners;
  runInSpace(backend, mapWorkload(cells.bytes(), kDilatedBytesPerCoreSecond), {},
    [&](Space space)
    {
      const Topology firstCorners =
        within(cells.in(space), { cells.layout.domain.origin, pointCounts });
      corners = dilate(firstCorners, {}, { 1, 1, 1 }).in(Space::Host);
    });
  return corners;
}

void connect(const Topology& cells, const Span& run, const Topology& corners,
  const std::vector<Index3>& steps, Index* places)
{
  const TopologyView active = cells.view();
  const int side = active.layout.side();
  const auto count = static_cast<int>(steps.size());
  PointRows points(corners.view());
  for (Index block = run.first; block < run.end; ++block)
  {
    points.moveTo(active.cornerOf(block));
    for (int bit = 0; bit < side * side * side; bit += side)
    {
      const MaskWord row =
        active.maskOf(block, bit / kWordBits) >> bit % kWordBits & ((1U << side) - 1);
      const Index3 start = active.layout.stepTo(bit);
      for (int corner = 0; corner < count && row != 0; ++corner)
      {
        const Index3& step = steps[corner];
        const Index* from = points.row(start[1] + step[1], start[2] + step[2]) + step[0];
        Index* to = places + corner;
        forEachBit(row, [&](int x) { *std::exchange(to, to + count) = from[x]; });
      }
      places += countBits(row) * count;
    }
  }
}

} // namespace vkern::sparse
