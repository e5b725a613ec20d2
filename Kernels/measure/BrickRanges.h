// The lowest and highest value in each small box of an array, by which a filter skips the boxes
// that cannot matter to it.
#pragma once

#include "core/ChunkGrid.h"
#include "measure/ValueRanges.h"

#include <atomic>
#include <mutex>

namespace vkern
{

/// Holds ranges for one component, chunk by chunk. A brick has 4,096 values: 16^3, or 64^2 or a row
/// if the array has axes of length one. Values count as doubles, and only NaN is left out.
class BrickRanges
{
public:
  static constexpr Interval kEverything{ -std::numeric_limits<double>::infinity(),
    std::numeric_limits<double>::infinity() };

  static ChunkGrid bricksOf(const Index3& size);

  /// The chunks must be made of whole bricks. `whole` answers for those whose ranges are unknown.
  explicit BrickRanges(const ChunkGrid& chunks, const Interval& whole = kEverything);

  /// Returns an interval that surely holds every value in `box`. Its cost grows with the number of
  /// bricks that the box touches, and an interval of measured bricks is no wider than their values.
  Interval in(const Box& box) const;

  /// Does what in() does for a box of about one chunk, and returns the whole range for a larger
  /// one.
  Interval quicklyIn(const Box& box) const
  {
    return product(box.size) < 1 << 19 ? in(box) : whole_;
  }

  const ChunkGrid& chunks() const { return chunks_; }
  const ChunkGrid& bricks() const { return bricks_; }

  /// Returns the numbers of a chunk's bricks on each axis, as a box in the lattice of all bricks.
  Box bricksIn(Index chunk) const;

  /// Returns a range for each brick of a chunk with x fastest, or one for all, or none if unknown.
  const std::vector<Interval>& of(Index chunk) const;

  /// Takes ranges as of() returns them, which may be too wide. No other thread may be using these.
  void assume(Index chunk, std::vector<Interval> ranges);

  /// Measures the chunks that lie wholly in `box`, unless their bricks have ranges already. The
  /// box's `values` must be readable on the stage, and the ranges are there when it finishes. Other
  /// threads may measure and ask meanwhile.
  void measure(const Box& box, const View& values, Stage& stage);

private:
  struct OfChunk
  {
    std::vector<Interval> assumed;
    std::vector<Interval> measured;
    std::atomic<bool> isMeasured{ false };
  };

  void keep(Index chunk, const Interval* ranges, const Box& bricks);

  ChunkGrid chunks_;
  ChunkGrid bricks_;
  Interval whole_;
  std::vector<OfChunk> ofChunks_;
  std::mutex mutex_;
};

/// Returns the exact ranges of one component of any source, from one pass over its values.
std::shared_ptr<const BrickRanges> measureBrickRanges(
  const Source& source, int component, Backend backend, const Progress& progress = {});

} // namespace vkern
