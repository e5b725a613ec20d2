// Compressed arrays as files hold them: in chunks of one size, each a zfp stream of its own. A
// chunk may reach beyond the array, and has blocks of zeros there.
#pragma once

#include "zfp/CompressedArray.h"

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

namespace zfp
{

/// Each side of the grid's chunks is a multiple of four, or the array's.
CodedBlocks chunkOf(
  const CompressedArray& array, int component, const ChunkGrid& grid, Index chunk);

/// The smallest box around `box` that joinChunks() can make of an array of `size`.
Box joinableAround(const Box& box, const Index3& size);

/// The part of an array in `box`, from the chunks that touch it. `shape` is that of the box.
std::shared_ptr<CompressedArray> joinChunks(const Shape& shape, ScalarType codedType,
  std::vector<Coding> codings, const ChunkGrid& grid, const Box& box,
  const std::function<const CodedBlocks&(int component, Index chunk)>& chunkAt);

/// Whether libzfp gives the array's values from the component's stream alone.
bool isBare(const CompressedArray& array, int component);

} // namespace zfp
} // namespace vkern
