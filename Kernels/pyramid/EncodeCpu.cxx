#include "pyramid/LevelsCpu.h"
#include "pyramid/entropy/ChunkIndex.h"
#include "pyramid/entropy/LaneEncoder.h"
#include "pyramid/prediction/PaletteSearch.h"
#include "pyramid/prediction/Survey.h"

VKERN_TARGET_BEGIN

namespace pyramid
{
namespace
{

/// Finds the magnitudes of the runs of all lanes side by side.
template <class Real>
void measureRuns(GroupSpace<Real>& space, const LaneSlots& slots)
{
  for (int run = 0; run < kRuns; ++run)
  {
    forEachPart<Real>(
      [&](int lane)
      {
        const SymbolRow<Real, kRunLength> symbols(space, run * kRunLength);
        Ints<Real> sum{};
        Ints<Real> largest{};
        for (int slot = 0; slots.maskOf(run) == ~0U && slot < kRunLength; ++slot)
        {
          const Ints<Real> size = larger(symbols.get(slot, lane), -symbols.get(slot, lane));
          sum += size;
          largest = larger(largest, size);
        }
        storePart(space.sums[run], lane, sum);
        storePart(space.largest[run], lane, largest);
      });
  }
}

template <class Real>
__attribute__((noinline, flatten)) void encodeGroup(const Chunk<Real>& chunk, int group)
{
  const Lane<Real> first(chunk, group, 0);
  if (first.hasStream())
  {
    for (int lane = 0; first.isOfHalvings && lane < kLanes; ++lane)
    {
      encodeHalvings(Lane<Real>(chunk, group, lane));
    }
    measureRuns(first.space, first.slots);
    for (int lane = 0, lanes = lanesIn(chunk, group); lane < lanes; ++lane)
    {
      LaneEncoder<Real>(
        Lane<Real>(chunk, group, lane), chunk.job.streamOf(chunk.number, group, lane))
        .encode();
    }
  }
  summarizeGroup(chunk, group);
}

template <class Real>
__attribute__((noinline, flatten)) void searchChunk(
  const Chunk<Real>& chunk, const Constants<Real>& constants)
{
  findPalette(chunk, constants);
}

template <int Dims, class Real>
__attribute__((noinline, flatten)) void surveyChunk(
  const Chunk<Real>& chunk, const Constants<Real> constants)
{
  for (int part = 0; part < Geometry{ Dims }.groupsAt(0); ++part)
  {
    survey<Dims>(chunk, part, constants);
  }
}

template <class Real>
__attribute__((noinline)) void pack(const Chunk<Real>& chunk)
{
  const Job& job = chunk.job;
  chunk.restoreFirst();
  writeIndex(chunk);
  for (int group = 0; group < job.groupCount; ++group)
  {
    for (int lane = 0;
      chunk.space.groups[group].streams > 0 && lane < chunk.space.groups[group].lanes; ++lane)
    {
      const LaneEntry& entry = chunk.space.group(group).lanes[lane];
      memcpy(job.coded.bytes + job.coded.extents[chunk.number].offset + chunk.space.indexBytes +
          entry.offset,
        job.streamOf(chunk.number, group, lane), entry.bytes);
    }
  }
}

template <int Dims, class Real>
void encodeChunks(const Job& job, const Constants<Real>& constants)
{
  for (Index number = 0; number < job.chunkCount(); ++number)
  {
    const Chunk<Real> chunk(job, number);
    if (job.allowsPalettes)
    {
      searchChunk(chunk, constants);
    }
    if (needsSurvey(constants))
    {
      surveyChunk<Dims>(chunk, constants);
    }
    beginChunk(chunk, constants);
    encodeGroup(chunk, job.geometry.halvingsGroup());

    // The literals of a coarse level can only be restored once the finest level is written.
    const int finest = job.geometry.groupsAt(0);
    refineLevels<Dims, true>(
      chunk, constants, [&](int group) { group < finest ? encodeGroup(chunk, group) : void(); });
    for (int group = finest; group < job.geometry.halvingsGroup(); ++group)
    {
      encodeGroup(chunk, group);
    }
    pack(chunk);
  }
}

} // namespace
} // namespace pyramid

VKERN_TARGET_END

namespace vkern::pyramid
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void encodeOn<target::kTarget>(const Job& job, const Coding& coding, gpu::Stream /*stream*/)
{
  withConstants(job, coding, [&](const auto& constants, auto dims)
    { target::pyramid::encodeChunks<decltype(dims)::value>(job, constants); });
}

} // namespace vkern::pyramid
