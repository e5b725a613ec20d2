// Finds how large a sparse grid would be at each block size.
#pragma once

#include "sparse/BlockMap.h"

namespace vkern::estimate
{

inline constexpr std::array<int, 3> kBlockSizes{ 4, 8, 16 };

struct BlockCount
{
  int side = 0;
  Index blocks = 0;
  Index activeVoxels = 0;
  Index voxelsInBlocks = 0; // without those outside the domain
  Index bytes = 0;

  void include(const BlockCount& other)
  {
    blocks += other.blocks;
    activeVoxels += other.activeVoxels;
    voxelsInBlocks += other.voxelsInBlocks;
    bytes += other.bytes;
  }
};

/// Returns the counts of all maps together, for each of kBlockSizes. The maps must be on the host
/// and have the smallest block size. Their channels need no values.
std::vector<BlockCount> countBlocks(const std::vector<sparse::BlockMap>& maps);

} // namespace vkern::estimate
