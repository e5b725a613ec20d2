// Launches the steps that the encoder and the decoder share on the GPU.
#pragma once

#include "pyramid/CodecKernels.h"
#include "pyramid/prediction/Refinement.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

inline constexpr int kRefiningThreads = 128;
inline constexpr int kLaneThreads = 256;
inline constexpr int kChunkThreads = 32;

/// A thread block works on one chunk, with half a warp for each group. It refines the levels from
/// `coarsest` to `finest` in turn. Several thread blocks can share a single level.
template <class Real, int Dims, bool IsPlain, bool Encodes>
__global__ void __launch_bounds__(kRefiningThreads, sizeof(Real) == 4 && Dims == 3 ? 4 : 2)
  refineKernel(const __grid_constant__ Job job, const __grid_constant__ Constants<Real> constants,
    int coarsest, int finest)
{
  const Chunk<Real> chunk(job, blockIdx.x);
  const int part = (blockIdx.y * blockDim.x + threadIdx.x) / kLanes;
  for (int level = coarsest; level >= finest; --level)
  {
    if (part < Geometry{ Dims }.groupsAt(level))
    {
      refine<Dims, IsPlain, Encodes>(chunk, level, part, constants);
    }
    __syncthreads();
  }
}

template <int Dims, bool Encodes, class Real>
void refineLevels(const Job& job, const Constants<Real>& constants, gpu::Stream stream)
{
  constexpr Geometry kGeometry{ Dims };
  const auto kernel = isPlain(job, constants) && !constants.halvesSteps
    ? refineKernel<Real, Dims, kHasPlainKernel<Real, Dims>, Encodes>
    : refineKernel<Real, Dims, false, Encodes>;

  // The two finest levels get launches of their own, since they have work for more threads.
  for (int coarsest = kGeometry.levels() - 1; coarsest >= job.finestLevel;)
  {
    const int finest = std::max(std::min(coarsest, 2), job.finestLevel);
    const int lanes = std::max(kGeometry.groupsAt(finest) * kLanes, 32);
    const int threads = std::min(lanes, kRefiningThreads);
    kernel<<<dim3(job.chunkCount(), lanes / threads), threads, 0, stream>>>(
      job, constants, coarsest, finest);
    coarsest = finest - 1;
  }
}

/// Locates a thread's lane. The groups of all chunks with one number follow each other, so the
/// lanes of a thread block have similar lengths, and the longest start first.
struct ThreadLane
{
  VKERN_INLINE explicit ThreadLane(const Job& job)
  {
    const unsigned index = (blockIdx.x * blockDim.x + threadIdx.x) / kLanes;
    const auto chunks = static_cast<unsigned>(job.chunkCount());
    group = static_cast<int>(index / chunks);
    chunk = index - group * chunks;
  }

  static unsigned blocksFor(const Job& job)
  {
    return ceilDiv(job.chunkCount() * job.groupCount * kLanes, kLaneThreads);
  }

  Index chunk;
  int group;
  int lane = threadIdx.x % kLanes;
};

} // namespace pyramid

VKERN_TARGET_END
