// Cuts an array into chunks of one size, which is how files store it.
#pragma once

#include "core/Box.h"

#include <vector>

namespace vkern
{

struct ChunkGrid
{
  /// Chooses at most `mostChunks` chunks for an array of `size`. The cuts lie on multiples of
  /// `grain`, and the chunks are small enough that a slice touches few of them.
  static ChunkGrid suiting(const Index3& size, Index grain, Index mostChunks);

  Index3 counts() const
  {
    return { ceilDiv(size[0], side[0]), ceilDiv(size[1], side[1]), ceilDiv(size[2], side[2]) };
  }
  Index count() const { return product(counts()); }

  /// Returns the chunk's full box, which may reach beyond the array.
  Box operator[](Index chunk) const;

  /// Returns the indices of the chunks that overlap `box`, in ascending order.
  std::vector<Index> touching(const Box& box) const;

  Index3 size; // of the array
  Index3 side; // of one chunk
};

} // namespace vkern
