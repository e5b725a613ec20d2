#include "DeviceLookup.h"

#include "exec/Gpu.h"

namespace vkern::testing
{
namespace
{

__global__ void lookUpKernel(sparse::Lookup<float> lookup, const Index3* voxels, float* values)
{
  values[blockIdx.x] = lookup(voxels[blockIdx.x]);
}

} // namespace

std::vector<float> lookUpOnDevice(
  const sparse::Lookup<float>& lookup, const std::vector<Index3>& voxels)
{
  const Storage<Index3> asked(Space::Device, voxels);
  const Storage<float> found(Space::Device, asked.count());
  lookUpKernel<<<voxels.size(), 1, 0, gpu::threadStream()>>>(lookup, asked.data(), found.data());
  gpu::checkLaunch("launching the test's lookup");
  const Storage<float> values = found.in(Space::Host);
  return { values.data(), values.data() + values.count() };
}

} // namespace vkern::testing
