#include "Growth.h"

#include <VolumeKernelsDeviceArray.h>

#include <stdexcept>

namespace
{

constexpr int kThreads = 256;

__global__ void grow(float* density, std::size_t count)
{
  if (const std::size_t point = std::size_t{ blockIdx.x } * kThreads + threadIdx.x; point < count)
  {
    density[point] = grown(density[point]);
  }
}

} // namespace

Growth::Growth(const std::vector<float>& seed, const std::array<int, 3>& size)
  : size_(size)
  , count_(seed.size())
{
  if (cudaMalloc(&density_, count_ * sizeof(float)) != cudaSuccess)
  {
    throw std::runtime_error(std::string("no GPU: ") + cudaGetErrorString(cudaGetLastError()));
  }
  cudaMemcpy(density_, seed.data(), count_ * sizeof(float), cudaMemcpyDefault);
}

Growth::~Growth()
{
  cudaFree(density_);
}

void Growth::step()
{
  grow<<<(count_ + kThreads - 1) / kThreads, kThreads>>>(density_, count_);
}

vtkSmartPointer<vtkDataArray> Growth::array() const
{
  return vkern::wrapDeviceArray("Density", density_, size_, 1, cudaStreamLegacy);
}
