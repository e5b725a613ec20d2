#pragma once

#include "sparse/BlockMap.h"

namespace vkern::testing
{

/// Looks up the voxels from a CUDA kernel, in a map that lies on the device. This function is
/// defined only if gpu::kBuilt is true.
std::vector<float> lookUpOnDevice(
  const sparse::Lookup<float>& lookup, const std::vector<Index3>& voxels);

} // namespace vkern::testing
