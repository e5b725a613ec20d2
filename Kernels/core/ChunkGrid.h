// An array cut into chunks of one size, as files hold it.
#pragma once

#include "core/Box.h"

#include <vector>

namespace vkern
{

struct ChunkGrid
{
  /// Chunks of whole grains, small enough that a slice touches few, and no more than `mostChunks`.
  static ChunkGrid suiting(const Index3& size, Index grain, Index mostChunks);

  Index3 counts() const
  {
    return { ceilDiv(size[0], side[0]), ceilDiv(size[1], side[1]), ceilDiv(size[2], side[2]) };
  }
  Index count() const { return product(counts()); }

  /// With what lies beyond the array.
  Box operator[](Index chunk) const;

  /// In ascending order.
  std::vector<Index> touching(const Box& box) const;

  Index3 size;
  Index3 side;
};

} // namespace vkern
