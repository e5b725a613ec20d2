#include "measure/Fingerprint.h"

#include <cub/block/block_reduce.cuh>

namespace vkern
{
namespace
{

constexpr int kThreads = 512;
constexpr int kBlocks = 1024;

__global__ void __launch_bounds__(kThreads)
  marksKernel(const std::uint64_t* words, Index count, unsigned long long* sum)
{
  std::uint64_t own = 0;
#pragma unroll 4
  for (Index place = blockIdx.x * kThreads + threadIdx.x; place < count;
    place += kBlocks * kThreads)
  {
    own += markOf(words[place], place);
  }
  using Reduce = cub::BlockReduce<std::uint64_t, kThreads>;
  __shared__ Reduce::TempStorage storage;
  own = Reduce(storage).Sum(own);
  if (threadIdx.x == 0)
  {
    atomicAdd(sum, own);
  }
}

} // namespace

void addMarksOnGpu(const std::uint64_t* words, Index count, std::uint64_t* sum, gpu::Stream queue)
{
  marksKernel<<<kBlocks, kThreads, 0, queue>>>(
    words, count, reinterpret_cast<unsigned long long*>(sum));
  gpu::checkLaunch("launching the fingerprint kernel");
}

} // namespace vkern
