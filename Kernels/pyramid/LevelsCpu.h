// Refines the levels of a chunk on the CPU.
#pragma once

#include "exec/BriefThreads.h"
#include "pyramid/CodecKernels.h"
#include "pyramid/prediction/Refinement.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

template <int Dims, bool IsPlain, bool Encodes, class Real>
__attribute__((noinline, flatten)) void refineGroup(
  const Chunk<Real>& chunk, int level, int part, const Constants<Real> constants)
{
  refine<Dims, IsPlain, Encodes>(chunk, level, part, constants);
}

/// Calls `onGroup` with the number of each group: after it is refined if `Encodes`, and else
/// before. Its symbols so stay in the cache.
template <int Dims, bool Encodes, class Real, class OnGroup>
void refineLevels(const Chunk<Real>& chunk, const Constants<Real>& constants, OnGroup onGroup)
{
  constexpr Geometry kGeometry{ Dims };
  const bool isShort =
    isPlain(chunk.job, constants) && !chunk.space.halvesSteps && !chunk.space.hasLabels;
  for (int level = kGeometry.levels() - 1; level >= 0; --level)
  {
    // Only the finest level has enough work to be worth a thread.
    forEachOnBriefThreads(kGeometry.groupsAt(level), level == 0 ? chunk.job.threads : 1,
      [&](int part)
      {
        const int group = kGeometry.firstGroupAt(level) + part;
        Encodes ? void() : onGroup(group);
        isShort
          ? refineGroup<Dims, kHasPlainKernel<Real, Dims>, Encodes>(chunk, level, part, constants)
          : refineGroup<Dims, false, Encodes>(chunk, level, part, constants);
        Encodes ? onGroup(group) : void();
      });
  }
}

} // namespace pyramid

VKERN_TARGET_END
