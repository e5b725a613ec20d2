#include "CubPeers.h"
#include "exec/Gpu.h"
#include "exec/Memory.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace vkern::benchmark
{
namespace
{

template <class Algorithm>
void withScratch(Algorithm algorithm)
{
  std::size_t bytes = 0;
  algorithm(nullptr, bytes);
  const Buffer scratch = borrow(MemoryKind::Device, static_cast<Index>(bytes));
  algorithm(scratch.get(), bytes);
  gpu::synchronize(nullptr);
}

} // namespace

float sumWithCub(const float* values, Index count)
{
  const Buffer sum = borrow(MemoryKind::Pinned, sizeof(float));
  withScratch([&](void* scratch, std::size_t& bytes)
    { cub::DeviceReduce::Sum(scratch, bytes, values, static_cast<float*>(sum.get()), count); });
  return *static_cast<float*>(sum.get());
}

void scanWithCub(const float* values, float* sums, Index count)
{
  withScratch([&](void* scratch, std::size_t& bytes)
    { cub::DeviceScan::InclusiveSum(scratch, bytes, values, sums, count); });
}

} // namespace vkern::benchmark
