#pragma once

#include "sparse/BlockMap.h"

namespace vkern::testing
{

/// Looks the voxels up from a kernel, in a map on the device. Defined only if gpu::kBuilt.
std::vector<float> lookUpOnDevice(
  const sparse::Lookup<float>& lookup, const std::vector<Index3>& voxels);

} // namespace vkern::testing
