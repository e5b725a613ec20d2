// Defines how a chunk is cut into levels, groups, lanes and runs. docs/pyramid.md has a diagram.
//
// Level L of a chunk has every 2^L-th value on each axis. A level is coded as the values that the
// next coarser level lacks. A lane is a column of a level, and has a bit stream of its own. Sixteen
// lanes lie side by side along x, and form a group.
#pragma once

#include "core/Box.h"

namespace vkern::pyramid
{

inline constexpr int kLanes = 16;
inline constexpr int kGroupRows = 64;

/// A lane has this many values in each row. A row is one step along y.
inline constexpr int kSliceValues = 16;

/// A run is the residuals that share one probability table.
inline constexpr int kRunLength = 32;

/// Each pass adds the values that lie halfway between known ones on one axis. A lane's runs are
/// numbered pass after pass, and these are the numbers of the first ones.
inline constexpr int kFirstRunOfZ = 0;
inline constexpr int kFirstRunOfY = 4;
inline constexpr int kFirstRunOfX = 12;
inline constexpr int kRuns = 28;
inline constexpr int kSlots = kRuns * kRunLength;

/// The step of a signed array may be halved several times in each block of this side.
inline constexpr int kBlockSide = 4;
inline constexpr int kMaxBlocks = 8192;

using Int3 = std::array<int, 3>;

/// Describes the chunks of arrays with `dims` axes. One axis is folded into rows of 256 values.
struct Geometry
{
  VKERN_HOST_DEVICE constexpr int levels() const { return dims == 3 ? 6 : dims == 2 ? 8 : 15; }
  VKERN_HOST_DEVICE constexpr int side() const { return 1 << levels(); }
  VKERN_HOST_DEVICE constexpr int laneWidth() const { return dims == 3 ? 4 : 16; }
  VKERN_HOST_DEVICE constexpr int laneDepth() const { return kSliceValues / laneWidth(); }
  VKERN_HOST_DEVICE constexpr int rowLength() const { return kLanes * laneWidth(); }

  /// The finest level has two to this power of groups.
  VKERN_HOST_DEVICE constexpr int logGroups() const { return dims == 3 ? 4 : dims; }

  VKERN_HOST_DEVICE constexpr int groupsAt(int level) const
  {
    return 1 << std::max(logGroups() - level, 0);
  }

  /// Returns how many lanes of a group can have values.
  VKERN_HOST_DEVICE constexpr int lanesAt(int level) const
  {
    return dims == 1 ? kLanes : std::max(kLanes >> level, 1);
  }

  /// Groups are numbered from the finest level on.
  VKERN_HOST_DEVICE constexpr int firstGroupAt(int level) const
  {
    const int halved = std::min(level, logGroups());
    return (2 << logGroups()) - (2 << logGroups() >> halved) + level - halved;
  }

  /// The last group belongs to no level, and holds how often each block's step is halved.
  VKERN_HOST_DEVICE constexpr int halvingsGroup() const { return firstGroupAt(levels()); }
  VKERN_HOST_DEVICE constexpr int groups() const { return halvingsGroup() + 1; }

  int dims = 3;
};

/// One group of a chunk.
struct Group
{
  /// Takes the group's number among those of its level.
  VKERN_HOST_DEVICE Group(Geometry geometry, const Int3& chunkSize, int level, int part)
    : geometry(geometry)
    , level(level)
    , part(part)
    , size{ coarsened(chunkSize[0], level), coarsened(chunkSize[1], level),
      coarsened(chunkSize[2], level) }
    , firstRow(geometry.dims == 3 ? 0 : part * kGroupRows)
    , firstPlane(geometry.dims == 3 ? part * geometry.laneDepth() : 0)
    , rows(std::clamp(levelRows() - firstRow, 0, int{ kGroupRows }))
    , planes(std::clamp(size[2] - firstPlane, 0, geometry.laneDepth()))
  {
  }

  /// Takes the group's number in the chunk, which must not be that of the halvings.
  VKERN_HOST_DEVICE static Group numbered(Geometry geometry, const Int3& chunkSize, int number)
  {
    int level = 0;
    for (; number >= geometry.groupsAt(level); ++level)
    {
      number -= geometry.groupsAt(level);
    }
    return { geometry, chunkSize, level, number };
  }

  VKERN_HOST_DEVICE static int coarsened(int length, int levels)
  {
    return ((length - 1) >> levels) + 1;
  }

  VKERN_HOST_DEVICE int number() const { return geometry.firstGroupAt(level) + part; }
  VKERN_HOST_DEVICE bool isEmpty() const { return rows == 0 || planes == 0; }

  VKERN_HOST_DEVICE int levelRows() const
  {
    return geometry.dims == 1 ? (size[0] - 1) / geometry.rowLength() + 1 : size[1];
  }

  /// Returns where the value at `x` in a row of the level lies on the chunk's axes.
  VKERN_HOST_DEVICE Int3 unfolded(int x, int row, int plane) const
  {
    return geometry.dims == 1 ? Int3{ row * geometry.rowLength() + x, 0, 0 }
                              : Int3{ x, row, plane };
  }

  /// Returns the number of values in a row of the level.
  VKERN_HOST_DEVICE int width(int row) const
  {
    return std::min(size[0] - unfolded(0, row, 0)[0], geometry.rowLength());
  }

  /// Returns how many lanes have a stream.
  VKERN_HOST_DEVICE int lanes() const
  {
    return isEmpty() ? 0 : (width(firstRow) - 1) / geometry.laneWidth() + 1;
  }

  /// Returns where a lane's slot lies in the level.
  VKERN_HOST_DEVICE Int3 positionOf(int lane, int slot) const
  {
    const int left = lane * geometry.laneWidth();
    if (slot < kFirstRunOfY * kRunLength)
    {
      return { left + slot % 2 * 2, slot / 4 * 2, firstPlane + (slot & 2) + 1 };
    }
    const bool isOfX = slot >= kFirstRunOfX * kRunLength;
    const int row = (slot - (isOfX ? kFirstRunOfX : kFirstRunOfY) * kRunLength) / 8;
    const int inSlice = slot % 8 * 2 + isOfX;
    return unfolded(left + (inSlice & (geometry.laneWidth() - 1)),
      firstRow + (isOfX ? row : 2 * row + 1), firstPlane + (geometry.dims == 3 ? inSlice / 4 : 0));
  }

  Geometry geometry;
  int level;
  int part;
  Int3 size; // of the level
  int firstRow;
  int firstPlane;
  int rows;
  int planes;
};

/// Numbers the blocks of a chunk, in rows that are padded to the width of a group.
struct BlockGrid
{
  VKERN_HOST_DEVICE BlockGrid(Geometry geometry, const Int3& chunkSize)
    : pitch(geometry.rowLength() / kBlockSide)
    , rows(
        geometry.dims == 1 ? Group::coarsened(chunkSize[0], 8) : Group::coarsened(chunkSize[1], 2))
    , count(pitch * rows * Group::coarsened(chunkSize[2], 2))
  {
  }

  VKERN_HOST_DEVICE int blockAt(const Int3& position) const
  {
    return (position[2] / kBlockSide * rows + position[1] / kBlockSide) * pitch +
      position[0] / kBlockSide;
  }

  int pitch;
  int rows;
  int count;
};

/// Tells which of a lane's slots lie within the chunk. The others are not coded.
class LaneSlots
{
public:
  VKERN_HOST_DEVICE LaneSlots(const Group& group, int lane)
  {
    const Geometry geometry = group.geometry;
    const auto widthIn = [&](int row)
    { return std::clamp(group.width(row) - lane * geometry.laneWidth(), 0, geometry.laneWidth()); };
    const int width = widthIn(group.firstRow);
    const unsigned inPlanes = geometry.dims == 3 ? 0x55 >> 2 * (4 - group.planes) : 1;
    const unsigned evens = inPlanes * ((1 << (width + 1) / 2) - 1);
    const unsigned odds = inPlanes * ((1 << width / 2) - 1);
    const unsigned inOddPlanes = (evens >> 2 & 3) | (evens >> 4 & 12);
    z_ = { inOddPlanes * 0x11111111, geometry.dims == 3 ? (group.rows + 1) / 2 * 4 : 0 };
    y_ = { evens * 0x01010101, geometry.dims > 1 ? group.rows / 2 * 8 : 0 };
    x_ = { odds * 0x01010101, group.rows * 8 };
    missingAtEnd_ = geometry.dims == 1 ? 8 - widthIn(group.firstRow + group.rows - 1) / 2 : 0;
  }

  /// Takes the slots of a lane of the halvings, which lie where those of the pass along x would.
  VKERN_HOST_DEVICE explicit LaneSlots(const BlockGrid& blocks)
    : x_{ ~0U, blocks.count / kLanes }
  {
  }

  /// Returns whether the run lies in a row of the chunk, even if none of its slots does.
  VKERN_HOST_DEVICE bool hasRun(int run) const { return slotsFrom(run) > 0; }

  /// Returns a bit for each slot of the run that is coded.
  VKERN_HOST_DEVICE std::uint32_t maskOf(int run) const
  {
    const int count = std::clamp(slotsFrom(run) - missingAtEnd_, 0, int{ kRunLength });
    return (run < kFirstRunOfY      ? z_.pattern
               : run < kFirstRunOfX ? y_.pattern
                                    : x_.pattern) &
      static_cast<std::uint32_t>((std::uint64_t{ 1 } << count) - 1);
  }

private:
  struct Pass
  {
    std::uint32_t pattern = 0;
    int slots = 0;
  };

  VKERN_HOST_DEVICE int slotsFrom(int run) const
  {
    return run < kFirstRunOfY ? z_.slots - (run - kFirstRunOfZ) * kRunLength
      : run < kFirstRunOfX    ? y_.slots - (run - kFirstRunOfY) * kRunLength
                              : x_.slots - (run - kFirstRunOfX) * kRunLength;
  }

  Pass z_;
  Pass y_;
  Pass x_;
  int missingAtEnd_ = 0;
};

} // namespace vkern::pyramid
