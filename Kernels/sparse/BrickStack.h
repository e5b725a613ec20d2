// Arranges the active voxels for a codec. Each brick, a cube of 4^3 voxels, that has an active
// voxel is stacked on top of the one before.
#pragma once

#include "source/Source.h"
#include "sparse/Topology.h"

namespace vkern::sparse
{

class BrickStack
{
public:
  static constexpr int kSide = 4;
  static constexpr int kVoxels = kSide * kSide * kSide;

  /// The topology must be on the host.
  explicit BrickStack(const Topology& topology);

  Index bricks() const { return firstBricks_.data()[topology_.blocks()]; }

  /// Turns the row of active values into an array of 4 x 4 x 4 * bricks() values. An inactive voxel
  /// repeats an active one near it, which keeps the bricks smooth and adds no new value.
  std::shared_ptr<const Source> stacked(const std::shared_ptr<const Source>& row) const;

  /// Turns a stack back into the row of active values.
  std::shared_ptr<const Source> unstacked(const std::shared_ptr<const Source>& stack) const;

  /// Returns the stack behind a row that came from unstacked(), and null for any other row.
  static std::shared_ptr<const Source> stackIn(const Source& row);

  /// Returns the first voxel of each brick.
  std::vector<Index3> corners() const;

  /// Returns the voxels of `wider`, a topology on the same lattice, that lie in these bricks. If
  /// `wider` has all of this topology's voxels, the result has the same bricks.
  Topology shareOf(const Topology& wider) const;

  /// Returns the part of the stack that holds a run of blocks.
  Box boxOf(const Span& run) const;

private:
  class Stacked;
  class Unstacked;

  /// Returns a bit for each of a block's bricks that has an active voxel.
  MaskWord bricksOf(Index block) const;

  /// Calls `visit` with each active voxel's place and its tuple in the stack, counted from the
  /// first place and the first brick of the run.
  template <class Visit>
  void forEachSlot(const Span& run, Visit visit) const;

  Topology topology_;
  Storage<Index> firstBricks_; // of each block, and the end of the last
};

} // namespace vkern::sparse
