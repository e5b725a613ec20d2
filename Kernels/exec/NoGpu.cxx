// Stands for Gpu.cxx in a build without CUDA.
#include "exec/Gpu.h"

namespace vkern::gpu
{

const std::string& whyUnavailable()
{
  static const std::string reason = "VolumeKernels was built without CUDA, as nvcc was not found";
  return reason;
}

bool isStarted()
{
  return false;
}

Usage usage()
{
  return {};
}

} // namespace vkern::gpu
