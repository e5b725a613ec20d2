// Defines how a lattice of voxels is cut into blocks, and how blocks and their voxels are numbered.
#pragma once

#include "core/Box.h"

namespace vkern::sparse
{

/// A key is a block's place among all blocks that its domain touches, x fastest.
using Key = Index;

/// A block's mask has a bit for each voxel, x fastest, in one or more of these.
using MaskWord = std::uint64_t;
inline constexpr int kWordBits = 64;

/// Blocks have their corners on multiples of their side, wherever the domain starts. So the parts
/// of one lattice share their blocks, and keys have the same order in every domain.
struct BlockLayout
{
  BlockLayout() = default;

  /// Throws InputError unless `side` is 4, 8 or 16 and the blocks hold at most 2^62 voxels.
  BlockLayout(const Box& voxels, int side);

  Box domain;
  Box blocks; // those that the domain touches, counted in blocks
  int shift = 3;

  VKERN_HOST_DEVICE int side() const { return 1 << shift; }
  VKERN_HOST_DEVICE int voxelShift() const { return 3 * shift; }
  VKERN_HOST_DEVICE int wordShift() const { return 3 * shift - 6; }
  VKERN_HOST_DEVICE int words() const { return 1 << wordShift(); }

  VKERN_HOST_DEVICE Index3 blockOf(const Index3& voxel) const
  {
    return { voxel[0] >> shift, voxel[1] >> shift, voxel[2] >> shift };
  }

  /// Returns the key of the block that holds `voxel`, which must be one of `blocks`.
  VKERN_HOST_DEVICE Key keyOf(const Index3& voxel) const
  {
    return flatten(minus(blockOf(voxel), blocks.origin), blocks.size);
  }

  VKERN_HOST_DEVICE int bitOf(const Index3& voxel) const
  {
    const int last = side() - 1;
    return (static_cast<int>(voxel[0]) & last) | (static_cast<int>(voxel[1]) & last) << shift |
      (static_cast<int>(voxel[2]) & last) << 2 * shift;
  }

  /// Returns the block's first voxel, which may lie outside the domain.
  VKERN_HOST_DEVICE Index3 cornerOf(Key key) const
  {
    const Index3 block = plus(unflatten(key, blocks.size), blocks.origin);
    return { block[0] * side(), block[1] * side(), block[2] * side() };
  }

  /// Returns the step from a block's corner to the voxel of `bit`.
  VKERN_HOST_DEVICE Index3 stepTo(int bit) const
  {
    const int last = side() - 1;
    return { bit & last, bit >> shift & last, bit >> 2 * shift };
  }

  VKERN_HOST_DEVICE bool liesIn(const Box& box, const Index3& corner) const
  {
    const Index last = side() - 1;
    return holds(box, corner) && holds(box, plus(corner, { last, last, last }));
  }

  /// Returns the bits of a block's mask word whose voxels lie in `box`.
  VKERN_HOST_DEVICE MaskWord bitsIn(const Box& box, const Index3& corner, int word) const
  {
    if (liesIn(box, corner))
    {
      return ~MaskWord{};
    }
    const auto bitsBefore = [&](Index x)
    { return (MaskWord{ 1 } << std::clamp<Index>(x - corner[0], 0, side())) - 1; };
    const MaskWord row = bitsBefore(box.origin[0] + box.size[0]) & ~bitsBefore(box.origin[0]);
    MaskWord bits = 0;
    for (int bit = 0; bit < kWordBits; bit += side())
    {
      const Index3 voxel = plus(corner, stepTo(word * kWordBits + bit));
      bits |= holds(box, { box.origin[0], voxel[1], voxel[2] }) ? row << bit : 0;
    }
    return bits;
  }

  /// Returns the voxels of a box of blocks that lie in the domain. `part` counts from the domain's
  /// first block.
  Box voxelsOf(const Box& part) const;
};

} // namespace vkern::sparse
