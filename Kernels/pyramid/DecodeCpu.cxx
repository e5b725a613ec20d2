#include "pyramid/LevelsCpu.h"
#include "pyramid/entropy/ChunkIndex.h"
#include "pyramid/entropy/LaneDecoder.h"

VKERN_TARGET_BEGIN

namespace pyramid
{
namespace
{

template <class Real>
__attribute__((noinline, flatten)) void decodeGroup(
  const Chunk<Real>& chunk, int group, bool restores)
{
  const int lanes = chunk.space.groups[group].lanes;
  if (const Lane<Real> first(chunk, group, 0); !restores && lanes > 0 && first.isNeeded())
  {
    for (int run = 0; run < kRuns; ++run)
    {
      std::fill_n(&first.symbolAt(run, 0), first.slots.hasRun(run) ? kRunLength * kLanes : 0, 0);
    }
  }
  for (int lane = 0; lane < lanes; ++lane)
  {
    decodeLane(chunk, group, lane, restores);
  }
}

/// Each lane with a literal is decoded a second time.
template <class Real>
bool hasManyLiterals(const Chunk<Real>& chunk)
{
  int lanes = 0;
  for (int group = 0; group < chunk.job.geometry.groupsAt(0); ++group)
  {
    for (int lane = 0; lane < chunk.space.groups[group].lanes; ++lane)
    {
      lanes += chunk.space.group(group).lanes[lane].hasLiterals;
    }
  }
  return lanes > 2 * kLanes;
}

template <int Dims, class Real>
void decodeChunks(const Job& job, const Constants<Real>& constants)
{
  for (Index number = 0; number < job.chunkCount(); ++number)
  {
    const Chunk<Real> chunk(job, number);
    for (int group = 0; group < job.groupCount; ++group)
    {
      chunk.space.groups[group].lanes = lanesIn(chunk, group);
    }
    readIndex(chunk, constants);
    startPyramid(chunk, constants);
    decodeGroup(chunk, job.geometry.halvingsGroup(), false);
    refineLevels<Dims, false>(
      chunk, constants, [&](int group) { decodeGroup(chunk, group, false); });
    forEachOnBriefThreads(job.geometry.halvingsGroup(),
      job.threads > 1 && !chunk.space.isDamaged && hasManyLiterals(chunk) ? job.threads : 1,
      [&](int group) { decodeGroup(chunk, group, true); });
    chunk.restoreFirst();
  }
}

} // namespace
} // namespace pyramid

VKERN_TARGET_END

namespace vkern::pyramid
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void decodeOn<target::kTarget>(const Job& job, const Coding& coding, gpu::Stream /*stream*/)
{
  withConstants(job, coding, [&](const auto& constants, auto dims)
    { target::pyramid::decodeChunks<decltype(dims)::value>(job, constants); });
}

} // namespace vkern::pyramid
