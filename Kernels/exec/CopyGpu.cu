#include "exec/CopyKernels.h"

namespace vkern
{
namespace
{

constexpr int kThreads = 256;
constexpr int kValuesPerThread = 8;

/// Each row takes `warpsPerRow` warps.
template <class T>
__global__ void __launch_bounds__(kThreads)
  copyKernel(const __grid_constant__ View from, const __grid_constant__ View to, Index warpsPerRow)
{
  const Index warp = (Index{ blockIdx.x } * kThreads + threadIdx.x) / 32;
  Index3 at = unflatten(warp, { warpsPerRow, from.size[1], from.size[2] });
  at[0] = at[0] * 32 * kValuesPerThread + threadIdx.x % 32;
  const T* __restrict__ source = from.at<T>(at);
  T* __restrict__ destination = to.at<T>(at);
#pragma unroll
  for (int step = 0; step < 32 * kValuesPerThread; step += 32)
  {
    if (at[2] < from.size[2] && at[0] + step < from.size[0])
    {
      destination[step * to.stride[0]] = source[step * from.stride[0]];
    }
  }
}

} // namespace

void copyOnGpu(View from, View to, gpu::Stream queue)
{
  joinAxes(from, to);
  const Index warpsPerRow = ceilDiv(from.size[0], 32 * kValuesPerThread);
  const Index blocks = ceilDiv(warpsPerRow * from.size[1] * from.size[2], kThreads / 32);
  const Index bytes = sizeOf(from.type);
  const auto kernel = bytes == 1 ? copyKernel<std::uint8_t>
    : bytes == 2                 ? copyKernel<std::uint16_t>
    : bytes == 4                 ? copyKernel<std::uint32_t>
                                 : copyKernel<std::uint64_t>;
  kernel<<<blocks, kThreads, 0, queue>>>(from, to, warpsPerRow);
  gpu::checkLaunch("launching the copy kernel");
}

} // namespace vkern
