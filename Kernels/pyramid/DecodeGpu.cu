#include "exec/CudaStatus.h"
#include "pyramid/LevelsGpu.cuh"
#include "pyramid/entropy/ChunkIndex.h"
#include "pyramid/entropy/LaneDecoder.h"

VKERN_TARGET_BEGIN

namespace pyramid
{
namespace
{

template <class Real>
__global__ void readIndexKernel(
  const __grid_constant__ Job job, const __grid_constant__ Constants<Real> constants)
{
  const Chunk<Real> chunk(job, blockIdx.x);
  chunk.space.groups[threadIdx.x].lanes = lanesIn(chunk, threadIdx.x);
  __syncthreads();
  if (threadIdx.x == 0)
  {
    readIndex(chunk, constants);
    startPyramid(chunk, constants);
  }
}

template <class Real>
__global__ void __launch_bounds__(kLaneThreads, 3)
  decodeLanesKernel(const __grid_constant__ Job job, bool restores)
{
  const ThreadLane own(job);
  const Chunk<Real> chunk(job, own.chunk);
  const bool exists = own.exists && own.lane < chunk.space.groups[own.group].lanes;
  if (restores && exists && own.group == 0 && own.lane == 0)
  {
    chunk.restoreFirst();
  }
  const bool hasWork =
    exists && (!restores || chunk.space.group(own.group).lanes[own.lane].hasLiterals);
  if (__syncthreads_or(hasWork))
  {
    loadTable<DecodingTables>(threadIdx.x, kLaneThreads);
    __syncthreads();
  }
  if (hasWork)
  {
    decodeLane(chunk, own.group, own.lane, restores);
  }
}

template <int Dims, class Real>
void decodeChunks(const Job& job, const Constants<Real>& constants, gpu::Stream stream)
{
  const unsigned blocks = ThreadLane::blocksFor(job);
  gpu::check(cudaFuncSetAttribute(decodeLanesKernel<Real>,
               cudaFuncAttributeMaxDynamicSharedMemorySize, BitReader::kSharedBytes),
    "reserving shared memory");
  readIndexKernel<<<job.chunkCount(), job.groupCount, 0, stream>>>(job, constants);
  decodeLanesKernel<Real><<<blocks, kLaneThreads, BitReader::kSharedBytes, stream>>>(job, false);
  refineLevels<Dims, false>(job, constants, stream);
  decodeLanesKernel<Real><<<blocks, kLaneThreads, BitReader::kSharedBytes, stream>>>(job, true);
}

} // namespace
} // namespace pyramid

VKERN_TARGET_END

namespace vkern::pyramid
{

template <>
void decodeOn<Target::Gpu>(const Job& job, const Coding& coding, gpu::Stream stream)
{
  withConstants(job, coding, [&](const auto& constants, auto dims)
    { cuda_target::pyramid::decodeChunks<decltype(dims)::value>(job, constants, stream); });
  gpu::checkLaunch("launching the Error Bound decoder");
}

} // namespace vkern::pyramid
