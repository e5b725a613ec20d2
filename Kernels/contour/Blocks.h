// Finds the blocks that a surface may pass through, from ranges alone.
#pragma once

#include "contour/Field.h"

#include <unordered_map>

namespace vkern::contour
{

/// Returns the neighbour that has a corner of a block's last cell. The corner is x + 2y + 4z.
inline int upperNeighbour(int corner)
{
  return neighbourAt(corner % 2 * kSide, corner / 2 % 2 * kSide, corner / 4 * kSide);
}

/// Lists the candidates, in which the surface may cross an edge or a cell, and after them the other
/// blocks that have corners of their cells. Positions and boxes are on the grid's axes.
class Blocks
{
public:
  struct Block
  {
    Index3 origin;
    bool mayHaveBothSides;
    bool isAbove; // unless it has both
  };

  /// Throws InputError if there are more blocks than memory can describe. The field must outlive
  /// the blocks.
  explicit Blocks(const Field& field);

  const Field& field() const { return *field_; }
  int count() const { return static_cast<int>(blocks_.size()); }
  int candidateCount() const { return candidateCount_; }
  const Block& operator[](int block) const { return blocks_[block]; }

  /// Returns the number of a block's neighbour, or -1 if it is not listed.
  int neighbourOf(int block, int neighbour) const;

  /// Returns the points of a block's neighbour, which may lie outside the grid.
  Box pointsOf(int block, int neighbour = kItself) const;

  /// Return the boxes around the cells in which to look, and around their corners.
  const Box& cells() const { return cells_; }
  const Box& points() const { return points_; }

  /// Returns the number of points in a block.
  Index3 blockSize() const;

  /// Returns the size of one of a block's masks.
  Index maskBytes() const;

  /// Throws InputError if the blocks' masks do not fit into the free memory.
  void requireRoomForMasks() const;

  /// Returns about how much of the GPU's workspace it takes to read a block of each array.
  Index deviceBytesToRead(const std::vector<const BoxReader*>& readers) const;

  /// These move axes of length one to the end, and back.
  template <class T>
  std::array<T, 3> toKernels(const std::array<T, 3>& onGrid) const
  {
    return perAxis([&](int axis) { return onGrid[axes_[axis]]; });
  }
  Box toKernels(const Box& box) const { return { toKernels(box.origin), toKernels(box.size) }; }
  Index3 toGrid(const Index3& inKernels) const;

private:
  void search(const Box& box);
  void add(const Index3& origin);
  Index keyOf(const Index3& point) const;

  const Field* field_;
  std::array<int, 3> axes_{ 0, 1, 2 };
  Box cells_;
  Box points_;
  std::vector<Block> blocks_;
  int candidateCount_ = 0;
  std::unordered_map<Index, int> numbers_;
};

/// Throws InputError if a surface that takes `bytes` does not fit into the free memory. The message
/// begins with `size`.
void requireRoomForSurface(const std::string& size, double bytes);

} // namespace vkern::contour
