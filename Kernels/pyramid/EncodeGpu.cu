#include "pyramid/LevelsGpu.cuh"
#include "pyramid/entropy/ChunkIndex.h"
#include "pyramid/entropy/LaneEncoder.h"
#include "pyramid/prediction/PaletteSearch.h"
#include "pyramid/prediction/Survey.h"

VKERN_TARGET_BEGIN

namespace pyramid
{
namespace
{

constexpr int kPackingThreads = 16; // for each stream

template <class Real>
__global__ void paletteKernel(
  const __grid_constant__ Job job, const __grid_constant__ Constants<Real> constants)
{
  findPalette(Chunk<Real>(job, blockIdx.x), constants);
}

template <class Real, int Dims>
__global__ void surveyKernel(
  const __grid_constant__ Job job, const __grid_constant__ Constants<Real> constants)
{
  survey<Dims>(Chunk<Real>(job, blockIdx.x), threadIdx.y, constants);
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
__global__ void __launch_bounds__(kLaneThreads, 3)
  encodeLanesKernel(const __grid_constant__ Job job)
{
  loadTable<EncodingTables>(threadIdx.x, kLaneThreads);
  __syncthreads();
  const ThreadLane own(job);
  const Chunk<Real> chunk(job, own.chunk);
  const Lane<Real> lane(chunk, own.exists ? own.group : 0, own.lane);
  if (own.exists && lane.hasStream())
  {
    if (lane.isOfHalvings)
    {
      encodeHalvings(lane);
    }
    LaneEncoder<Real>(lane, job.streamOf(own.chunk, own.group, own.lane)).encode();
  }
}

template <class Real>
__global__ void indexKernel(const __grid_constant__ Job job)
{
  const Chunk<Real> chunk(job, blockIdx.x);
  summarizeGroup(chunk, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0)
  {
    chunk.restoreFirst();
    writeIndex(chunk);
  }
}

/// A thread block copies the streams of a group, each with a few threads, and in words where the
/// destination is aligned.
template <class Real>
__global__ void packKernel(const __grid_constant__ Job job)
{
  constexpr int kWordsInFlight = 6;
  const Chunk<Real> chunk(job, blockIdx.x);
  const int group = blockIdx.y;
  const int lane = threadIdx.y;
  if (lane >= chunk.space.groups[group].lanes)
  {
    return;
  }
  const LaneEntry entry = chunk.space.group(group).lanes[lane];
  const std::uint8_t* from = job.streamOf(chunk.number, group, lane);
  const unsigned offset = chunk.space.indexBytes + entry.offset;
  std::uint8_t* to = job.coded.bytes + job.coded.extents[chunk.number].offset + offset;
  const unsigned head = ::min(-offset % 4, unsigned{ entry.bytes });
  const unsigned words = (entry.bytes - head) / 4;
  const unsigned loose = threadIdx.x + (threadIdx.x < head ? 0 : 4 * words);
  const std::uint8_t looseByte = loose < entry.bytes ? from[loose] : 0;
  for (unsigned first = threadIdx.x; first < words; first += kWordsInFlight * kPackingThreads)
  {
    std::uint32_t shifted[kWordsInFlight];
#pragma unroll
    for (int turn = 0; turn < kWordsInFlight; ++turn)
    {
      const auto* pair =
        reinterpret_cast<const std::uint32_t*>(from) + ::min(first + turn * kPackingThreads, words);
      shifted[turn] = __funnelshift_r(pair[0], pair[1], 8 * head);
    }
#pragma unroll
    for (int turn = 0; turn < kWordsInFlight; ++turn)
    {
      if (const unsigned word = first + turn * kPackingThreads; word < words)
      {
        reinterpret_cast<std::uint32_t*>(to + head)[word] = shifted[turn];
      }
    }
  }
  if (loose < entry.bytes)
  {
    to[loose] = looseByte;
  }
}

template <int Dims, class Real>
void encodeChunks(const Job& job, const Constants<Real>& constants, gpu::Stream stream)
{
  const auto chunks = static_cast<unsigned>(job.chunkCount());
  if (job.allowsPalettes)
  {
    paletteKernel<<<chunks, Dims == 1 ? dim3(512) : dim3(32, 16), 0, stream>>>(job, constants);
  }
  if (needsSurvey(constants))
  {
    surveyKernel<Real, Dims>
      <<<chunks, dim3(kLanes, Geometry{ Dims }.groupsAt(0)), 0, stream>>>(job, constants);
  }
  beginKernel<<<ceilDiv(chunks, kChunkThreads), kChunkThreads, 0, stream>>>(job, constants);
  refineLevels<Dims, true>(job, constants, stream);
  encodeLanesKernel<Real><<<ThreadLane::blocksFor(job), kLaneThreads, 0, stream>>>(job);
  indexKernel<Real><<<chunks, job.groupCount, 0, stream>>>(job);
  packKernel<Real><<<dim3(chunks, job.groupCount), dim3(kPackingThreads, kLanes), 0, stream>>>(job);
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
