// Files hold a compressed array in chunks of one size, and each chunk is a zfp stream of its own. A
// chunk may reach beyond the array, and has blocks of zeros there.
#pragma once

#include "core/ChunkGrid.h"
#include "zfp/storage/CompressedArray.h"

namespace vkern::zfp
{

/// Returns the records of one chunk. Each side of the grid's chunks must be a multiple of four, or
/// as long as the array.
CodedBlocks chunkOf(
  const CompressedArray& array, int component, const ChunkGrid& grid, Index chunk);

/// Builds the part of an array in `box` from the chunks that touch the box. `box` comes from
/// joinableAround(), and `shape` has its size.
std::shared_ptr<CompressedArray> joinChunks(const Shape& shape, ScalarType codedType,
  std::vector<Coding> codings, const ChunkGrid& grid, const Box& box,
  const std::function<const CodedBlocks&(int component, Index chunk)>& chunkAt);

/// Returns whether libzfp decodes the array's values from the component's stream alone.
bool isBare(const CompressedArray& array, int component);

} // namespace vkern::zfp
