#pragma once

#include "core/Box.h"

namespace vkern
{

/// Cuts a lattice into boxes of at most about `targetCount` positions, with corners on multiples
/// of `grain`. Each box is a run of consecutive grains in x-fastest order: part of a row of them,
/// whole rows, or whole layers.
class Tiling
{
public:
  Tiling(const Index3& size, Index grain, Index targetCount);

  /// Tiles that follow each other in memory, and so may be larger than `targetCount`.
  static Tiling inMemoryOrder(const Index3& size, Index grain, Index targetCount);

  Index count() const { return product(tiles_); }
  Box operator[](Index tile) const;

private:
  Index3 size_;
  Index3 tileSize_{};
  Index3 tiles_{};
};

} // namespace vkern
