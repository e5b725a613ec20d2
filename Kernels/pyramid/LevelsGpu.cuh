// Launches the steps that the encoder and the decoder share on the GPU.
#pragma once

#include "pyramid/CodecKernels.h"
#include "pyramid/entropy/BitStream.h"
#include "pyramid/prediction/Refinement.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

inline constexpr int kRefiningThreads = 128;
inline constexpr int kChunkThreads = 32;

/// The axes of a thread block are lanes, groups and chunks. It refines the levels from `coarsest`
/// to `finest` in turn. Several thread blocks can share a chunk's groups if that is a single level.
template <class Real, int Dims, bool IsPlain, bool Encodes>
__global__ void __launch_bounds__(
  kRefiningThreads, sizeof(Real) == 4 && Dims == 3 ? (IsPlain && !Encodes ? 4 : 3) : 2)
  refineKernel(const __grid_constant__ Job job, const __grid_constant__ Constants<Real> constants,
    int coarsest, int finest)
{
  const Index number = blockIdx.x * blockDim.z + threadIdx.z;
  const int part = blockIdx.y * blockDim.y + threadIdx.y;
  for (int level = coarsest; level >= finest; --level)
  {
    if (number < job.chunkCount() && part < Geometry{ Dims }.groupsAt(level))
    {
      refine<Dims, IsPlain, Encodes>(Chunk<Real>(job, number), level, part, constants);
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
    const int lanes = kGeometry.lanesAt(finest);
    const int groups = std::min(kGeometry.groupsAt(finest), kRefiningThreads / lanes);
    const int chunks = std::max(32 / (lanes * groups), 1);
    kernel<<<dim3(ceilDiv(job.chunkCount(), chunks), kGeometry.groupsAt(finest) / groups),
      dim3(lanes, groups, chunks), 0, stream>>>(job, constants, coarsest, finest);
    coarsest = finest - 1;
  }
}

/// Gives a thread to each lane that can have values. The lanes of all chunks follow each other
/// level by level, so those of a warp have similar lengths, and the longest start first.
struct ThreadLane
{
  VKERN_INLINE explicit ThreadLane(const Job& job)
  {
    const auto chunks = static_cast<unsigned>(job.chunkCount());
    unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
    int level = 0;
    for (; level <= job.geometry.levels() && index >= chunks * countAt(job.geometry, level);
      ++level)
    {
      index -= chunks * countAt(job.geometry, level);
    }
    exists = level <= job.geometry.levels();
    const unsigned lanes = lanesAt(job.geometry, level);
    const unsigned groups = job.geometry.groupsAt(level);
    lane = static_cast<int>(index % lanes);
    group = job.geometry.firstGroupAt(level) + static_cast<int>(index / lanes % groups);
    chunk = exists ? index / lanes / groups : 0;
  }

  static unsigned blocksFor(const Job& job)
  {
    Index count = 0;
    for (int level = 0; level <= job.geometry.levels(); ++level)
    {
      count += countAt(job.geometry, level);
    }
    return ceilDiv(job.chunkCount() * count, kLaneThreads);
  }

  /// The halvings count as one more level.
  static VKERN_HOST_DEVICE int lanesAt(Geometry geometry, int level)
  {
    return level == geometry.levels() ? kLanes : geometry.lanesAt(level);
  }

  static VKERN_HOST_DEVICE int countAt(Geometry geometry, int level)
  {
    return lanesAt(geometry, level) * geometry.groupsAt(level);
  }

  bool exists;
  Index chunk;
  int group;
  int lane;
};

} // namespace pyramid

VKERN_TARGET_END
