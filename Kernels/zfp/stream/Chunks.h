// Files hold a compressed array in chunks of one size, and each chunk is a zfp stream of its own. A
// chunk may reach beyond the array, and has blocks of zeros there.
#pragma once

#include "core/ChunkGrid.h"
#include "zfp/storage/CompressedArray.h"

namespace vkern::zfp
{

/// The records of a box that starts at a block, in the order of a stream of just that box.
struct CodedBox
{
  auto fields() { return std::tie(box, blocks.stream, blocks.patches); }

  Box box;
  CodedBlocks blocks;
};

/// Returns the records of a chunk. The parts must tile what it has of the array.
CodedBlocks chunkOf(std::vector<CodedBox> parts, const Box& chunk, Index zeroBlockBits);

/// Builds the part of an array in `box` from the chunks that touch the box. `box` comes from
/// joinableAround(), and `shape` has its size.
std::shared_ptr<CompressedArray> joinChunks(const Shape& shape, ScalarType codedType,
  std::vector<Coding> codings, const ChunkGrid& grid, const Box& box,
  const std::function<const CodedBlocks&(int component, Index chunk)>& chunkAt);

/// Returns whether libzfp decodes the array's values from the component's stream alone.
bool isBare(const CompressedArray& array, int component);

} // namespace vkern::zfp
