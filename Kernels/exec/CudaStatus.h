#pragma once

#include "core/Error.h"

#include <cuda_runtime_api.h>

namespace vkern::gpu
{

inline void check(cudaError_t status, const char* action)
{
  if (status != cudaSuccess)
  {
    cudaGetLastError(); // or the next launch would be blamed
    throw DeviceError(std::string(action) + " failed: " + cudaGetErrorString(status));
  }
}

} // namespace vkern::gpu
