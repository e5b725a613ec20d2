// Compressed arrays as files hold them: in chunks of one size, each a zfp stream of its own. A
// chunk may reach beyond the array, and has blocks of zeros there.
#pragma once

#include "core/ChunkGrid.h"
#include "zfp/storage/CompressedArray.h"

namespace vkern::zfp
{

/// Each side of the grid's chunks is a multiple of four, or the array's.
CodedBlocks chunkOf(
  const CompressedArray& array, int component, const ChunkGrid& grid, Index chunk);

/// The part of an array in `box`, from the chunks that touch it. `shape` is that of the box.
std::shared_ptr<CompressedArray> joinChunks(const Shape& shape, ScalarType codedType,
  std::vector<Coding> codings, const ChunkGrid& grid, const Box& box,
  const std::function<const CodedBlocks&(int component, Index chunk)>& chunkAt);

/// Whether libzfp gives the array's values from the component's stream alone.
bool isBare(const CompressedArray& array, int component);

} // namespace vkern::zfp
