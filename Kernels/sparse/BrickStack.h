// The active voxels as ZFP wants them: each cube of 4^3 voxels that has any, one on top of the
// other.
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

  /// Of a topology on the host.
  explicit BrickStack(const Topology& topology);

  Index bricks() const { return firstBricks_.data()[topology_.blocks()]; }

  /// From a row of values by their places, to an array of 4 x 4 x 4 bricks(). An inactive voxel
  /// repeats an active one near it, which keeps the bricks smooth and adds no new value.
  std::shared_ptr<const Source> stacked(std::shared_ptr<const Source> row) const;

  /// The inverse.
  std::shared_ptr<const Source> unstacked(std::shared_ptr<const Source> stack) const;

  /// The stack behind a row that unstacked() gave, and else null.
  static std::shared_ptr<const Source> stackIn(const Source& row);

  /// The first voxel of each brick.
  std::vector<Index3> corners() const;

  /// The voxels of another topology on that lattice that lie in these bricks. If it has this one's,
  /// the result has the same stack.
  Topology shareOf(const Topology& wider) const;

  /// The part of the stack that holds a run of blocks.
  Box boxOf(const Span& run) const;

private:
  class Stacked;
  class Unstacked;

  /// A bit for each of a block's bricks that has an active voxel.
  MaskWord bricksOf(Index block) const;

  /// Calls `visit` with each active voxel's place and its tuple in the stack, counted from the
  /// first place and the first brick of the run.
  template <class Visit>
  void forEachSlot(const Span& run, Visit visit) const;

  Topology topology_;
  Storage<Index> firstBricks_; // of each block, and the end of the last
};

} // namespace vkern::sparse
