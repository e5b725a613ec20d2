#include "measure/BrickExtremes.h"

VKERN_TARGET_BEGIN

namespace
{

constexpr int kWarpThreads = 32;
constexpr int kWarps = 4;

/// Each warp takes a brick.
template <class T>
__global__ void __launch_bounds__(kWarps* kWarpThreads)
  measureBricksKernel(const __grid_constant__ BrickJob job)
{
  const Index brick = Index{ blockIdx.x } * kWarps + threadIdx.y;
  if (brick >= job.count)
  {
    return;
  }
  const auto own = extremesIn<T, 1>(job, brick, static_cast<int>(threadIdx.x), kWarpThreads);
  Extremes<double> all{ static_cast<double>(own.lowest), static_cast<double>(own.highest) };
  for (int distance = 1; distance < kWarpThreads; distance *= 2)
  {
    all.include(
      __shfl_xor_sync(~0U, all.lowest, distance), __shfl_xor_sync(~0U, all.highest, distance));
  }
  if (threadIdx.x == 0)
  {
    job.ranges[brick].lowest = all.lowest;
    job.ranges[brick].highest = all.highest;
  }
}

} // namespace

VKERN_TARGET_END

namespace vkern
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void measureBricksOn<Target::Gpu>(const BrickJob& job, gpu::Stream stream)
{
  const auto blocks = static_cast<unsigned>(ceilDiv(job.count, target::kWarps));
  const dim3 threads(target::kWarpThreads, target::kWarps);
  visit(job.values.type, [&](auto zero)
    { target::measureBricksKernel<decltype(zero)><<<blocks, threads, 0, stream>>>(job); });
  gpu::checkLaunch("launching the kernel that measures bricks");
}

} // namespace vkern
