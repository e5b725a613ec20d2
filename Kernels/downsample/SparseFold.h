// Folds a sparse grid from its active voxels, without expanding it.
#pragma once

#include "downsample/Downsample.h"
#include "downsample/Fold.h"
#include "sparse/BlockMap.h"

namespace vkern::downsample
{

/// Runs a fold for each component of the map's only channel, on the calling thread. `tile` is a box
/// of the volume, and adding `offset` to its indices gives those of the map.
void foldSparse(const sparse::BlockMap& map, const Index3& offset, const Box& tile,
  const Request& request, const std::vector<Fold>& folds);

} // namespace vkern::downsample
