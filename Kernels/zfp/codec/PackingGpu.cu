#include "exec/CudaStatus.h"
#include "zfp/codec/CodecKernels.h"
#include "zfp/codec/Packing.cuh"

#include <cub/device/device_scan.cuh>

VKERN_TARGET_BEGIN

namespace
{

constexpr int kWarps = 8;

/// Each warp writes the words whose first bit lies in its group. Only the last group can be shorter
/// than a word.
__global__ void packKernel(const Word* __restrict__ spread, Index groups, int groupWords,
  const std::uint64_t* __restrict__ starts, Word* __restrict__ stream)
{
  const Index group = Index{ blockIdx.x } * kWarps + threadIdx.y;
  if (group >= groups)
  {
    return;
  }
  const Word* from = spread + group * groupWords;
  const Index firstWord = ceilDiv(starts[group], kBitsIn<Word>);
  const int skipped = firstWord * kBitsIn<Word> - starts[group];
  const int length = starts[group + 1] - starts[group];
  VKERN_UNROLL_ON_GPU(4)
  for (int word = threadIdx.x; word * kBitsIn<Word> + skipped < length; word += kWarpSize)
  {
    const int left = length - word * kBitsIn<Word> - skipped;
    const Word own =
      funnelRight(from[word], left + skipped > kBitsIn<Word> ? from[word + 1] : 0, skipped);
    const bool isShared = left < kBitsIn<Word> && group + 1 < groups;
    stream[firstWord + word] = isShared ? own | from[groupWords] << left : own;
  }
  if (group + 1 == groups && threadIdx.x == 0)
  {
    endOnStreamWord(stream, starts[groups]);
  }
}

std::size_t scanBytes(Index groups)
{
  std::size_t bytes = 0;
  std::uint64_t* none = nullptr;
  cub::DeviceScan::ExclusiveSum(nullptr, bytes, none, none, groups + 1);
  return bytes;
}

} // namespace

void pack(
  void* workspace, Index groups, int groupWords, const zfp::Records& stream, gpu::Stream queue)
{
  auto* spread = static_cast<Word*>(workspace);
  std::size_t bytes = scanBytes(groups);
  gpu::check(cub::DeviceScan::ExclusiveSum(spread + groups * groupWords, bytes, stream.starts,
               stream.starts, groups + 1, queue),
    "summing the lengths of ZFP blocks");
  packKernel<<<static_cast<unsigned>(ceilDiv(groups, kWarps)), dim3(kWarpSize, kWarps), 0, queue>>>(
    spread, groups, groupWords, stream.starts, static_cast<Word*>(stream.data));
  gpu::checkLaunch("launching the packing kernel");
}

VKERN_TARGET_END

namespace vkern::zfp
{

Index packingBytes(Index groups, Index groupBytes)
{
  return groups * groupBytes + static_cast<Index>(VKERN_TARGET_NAMESPACE::scanBytes(groups));
}

} // namespace vkern::zfp
