#include "pyramid/LevelsGpu.cuh"
#include "pyramid/entropy/ChunkIndex.h"
#include "pyramid/entropy/LaneEncoder.h"
#include "pyramid/prediction/Survey.h"

VKERN_TARGET_BEGIN

namespace pyramid
{
namespace
{

template <class Real, int Dims>
__global__ void surveyKernel(
  const __grid_constant__ Job job, const __grid_constant__ Constants<Real> constants)
{
  survey<Dims>(Chunk<Real>(job, blockIdx.x), threadIdx.x / kLanes, constants);
}

template <class Real>
__global__ void beginKernel(
  const __grid_constant__ Job job, const __grid_constant__ Constants<Real> constants)
{
  if (const Index number = blockIdx.x * blockDim.x + threadIdx.x; number < job.chunkCount())
  {
    beginChunk(Chunk<Real>(job, number), constants);
  }
}

template <class Real>
__global__ void __launch_bounds__(kLaneThreads) encodeLanesKernel(const __grid_constant__ Job job)
{
  loadTable<EncodingTables>(threadIdx.x, kLaneThreads);
  __syncthreads();
  if (const ThreadLane own(job); own.group < job.groupCount)
  {
    encodeLane(Chunk<Real>(job, own.chunk), own.group, own.lane);
  }
}

template <class Real>
__global__ void indexKernel(const __grid_constant__ Job job)
{
  const Chunk<Real> chunk(job, blockIdx.x);
  chunk.restore(chunk.origin, chunk.space.firstBits);
  writeIndex(chunk);
}

/// A warp copies the streams of a group, in words where the destination is aligned.
template <class Real>
__global__ void packKernel(const __grid_constant__ Job job)
{
  const Index number = blockIdx.x;
  const int group = blockIdx.y * blockDim.y + threadIdx.y;
  if (group >= job.groupCount)
  {
    return;
  }
  const LaneEntry own = job.spaceOf<Real>(number).group(group).lanes[threadIdx.x % kLanes];
  std::uint8_t* chunk = job.coded.bytes + job.coded.extents[number].offset;
#pragma unroll 4
  for (int lane = 0; lane < kLanes; ++lane)
  {
    const unsigned offset = __shfl_sync(~0U, own.offset, lane);
    const unsigned bytes = __shfl_sync(~0U, unsigned{ own.bytes }, lane);
    const std::uint8_t* __restrict__ from = job.streamOf(number, group, lane);
    std::uint8_t* __restrict__ to = chunk + offset;
    const unsigned head = ::min(-offset % 4, bytes);
    const unsigned words = (bytes - head) / 4;
    for (unsigned word = threadIdx.x; word < words; word += 32)
    {
      const auto* pair = reinterpret_cast<const std::uint32_t*>(from) + word;
      reinterpret_cast<std::uint32_t*>(to + head)[word] =
        __funnelshift_r(__ldg(pair), __ldg(pair + 1), 8 * head);
    }
    if (const unsigned end = threadIdx.x + (threadIdx.x < head ? 0 : 4 * words); end < bytes)
    {
      to[end] = __ldg(from + end);
    }
  }
}

template <int Dims, class Real>
void encodeChunks(const Job& job, const Constants<Real>& constants, gpu::Stream stream)
{
  constexpr int kGroupsPerBlock = 4;
  const auto chunks = static_cast<unsigned>(job.chunkCount());
  if (needsSurvey(constants))
  {
    surveyKernel<Real, Dims>
      <<<chunks, Geometry{ Dims }.groupsAt(0) * kLanes, 0, stream>>>(job, constants);
  }
  beginKernel<<<ceilDiv(chunks, kChunkThreads), kChunkThreads, 0, stream>>>(job, constants);
  refineLevels<Dims, true>(job, constants, stream);
  encodeLanesKernel<Real><<<ThreadLane::blocksFor(job), kLaneThreads, 0, stream>>>(job);
  indexKernel<Real><<<chunks, 1, 0, stream>>>(job);
  packKernel<Real><<<dim3(chunks, ceilDiv(job.groupCount, kGroupsPerBlock)),
    dim3(32, kGroupsPerBlock), 0, stream>>>(job);
}

} // namespace
} // namespace pyramid

VKERN_TARGET_END

namespace vkern::pyramid
{

template <>
void encodeOn<Target::Gpu>(const Job& job, const Coding& coding, gpu::Stream stream)
{
  withConstants(job, coding, [&](const auto& constants, auto dims)
    { cuda_target::pyramid::encodeChunks<decltype(dims)::value>(job, constants, stream); });
  gpu::checkLaunch("launching the Error Bound encoder");
}

} // namespace vkern::pyramid
