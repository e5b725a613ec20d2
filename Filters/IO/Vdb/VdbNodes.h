// What OpenVDB and NanoVDB share: leaves of 8^3 voxels under nodes of 16^3 and 32^3 children. Both
// number voxels and children with z fastest, where this plugin has x fastest.
#pragma once

#include "core/BitCount.h"
#include "sparse/BlockLayout.h"

#include <cstddef>

namespace vkern::vdb
{

/// A .vdb grid keeps the extent of its image in these items of metadata, of type vec3i.
inline constexpr const char* kExtentMin = "image_extent_min";
inline constexpr const char* kExtentMax = "image_extent_max";

inline constexpr int kLeafSide = 8;
inline constexpr int kLeafVoxels = 512;

using LeafMask = std::array<sparse::MaskWord, kLeafVoxels / sparse::kWordBits>;

/// Turns a voxel's number in a leaf into its number in a sparse block of that size, and back.
inline int transposed(int voxel)
{
  return (voxel & 7) << 6 | (voxel & 070) | voxel >> 6;
}

inline bool isOn(const sparse::MaskWord* mask, int bit)
{
  return (mask[bit / sparse::kWordBits] >> bit % sparse::kWordBits & 1) != 0;
}

inline void setOn(sparse::MaskWord* mask, int bit)
{
  mask[bit / sparse::kWordBits] |= sparse::MaskWord{ 1 } << bit % sparse::kWordBits;
}

/// Calls `visit` with the number of each set bit, from the lowest.
template <class Mask, class Visit>
void forEachOn(const Mask& mask, Visit visit)
{
  for (int word = 0; word < static_cast<int>(mask.size()); ++word)
  {
    forEachBit(mask[word], [&](int bit) { visit(word * sparse::kWordBits + bit); });
  }
}

/// Writes a byte of 0 or 1 for each voxel of a leaf.
inline void expandBits(const LeafMask& bits, std::byte* values)
{
  for (int voxel = 0; voxel < kLeafVoxels; ++voxel)
  {
    values[voxel] = std::byte{ isOn(bits.data(), voxel) };
  }
}

/// Describes one of the two levels of internal nodes.
struct NodeLevel
{
  int shift; // of the number of children along an axis
  Index childSide;

  constexpr int children() const { return 1 << 3 * shift; }
  constexpr int maskBytes() const { return children() / 8; }
  constexpr Index side() const { return childSide << shift; }

  Box childOf(const Index3& corner, int child) const
  {
    const int last = (1 << shift) - 1;
    return { plus(corner,
               { (child >> 2 * shift) * childSide, (child >> shift & last) * childSide,
                 (child & last) * childSide }),
      { childSide, childSide, childSide } };
  }
};

inline constexpr NodeLevel kLowerNodes{ 4, kLeafSide };
inline constexpr NodeLevel kUpperNodes{ 5, kLowerNodes.side() };

} // namespace vkern::vdb
