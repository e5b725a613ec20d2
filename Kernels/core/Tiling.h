#pragma once

#include "core/Box.h"

namespace vkern
{

/// Cuts a lattice into tiles of at most about `targetCount` positions, with corners on multiples of
/// `grain`. Think of the lattice as cubes of side `grain`, numbered with x fastest. Each tile is a
/// run of consecutive cubes: part of a row, whole rows, or whole layers.
class Tiling
{
public:
  Tiling(const Index3& size, Index grain, Index targetCount);

  /// Returns tiles that follow each other in memory. To do so, they may have to be larger than
  /// `targetCount`.
  static Tiling inMemoryOrder(const Index3& size, Index grain, Index targetCount);

  Index count() const { return product(tiles_); }
  Box operator[](Index tile) const;

private:
  Index3 size_;
  Index3 tileSize_{};
  Index3 tiles_{};
};

} // namespace vkern
