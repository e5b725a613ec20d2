#include "reduce/Summarizer.h"
#include "sparse/reduce/SparseSamples.h"
#include "sparse/reduce/SparseShortcut.h"

namespace vkern::reduce
{
namespace
{

using namespace sparse;

/// The place in the domain, x fastest, of the first voxel that is not active. There must be one.
Index firstInactiveOf(const TopologyView& topology)
{
  const BlockLayout& layout = topology.layout;
  for (Index place = 0;;)
  {
    const Index3 position = unflatten(place, layout.domain.size);
    const Index3 voxel = plus(position, layout.domain.origin);
    const int bit = layout.bitOf(voxel);
    const MaskWord row =
      topology.maskOf(topology.findBlock(voxel), bit / kWordBits) >> bit % kWordBits;
    const Index rest =
      std::min<Index>(layout.side() - bit % layout.side(), layout.domain.size[0] - position[0]);
    if (const int active = __builtin_ctzll(~row | MaskWord{ 1 } << rest); active < rest)
    {
      return place + active;
    }
    place += rest;
  }
}

template <class Number>
Summary summarizeComponent(const Topology& topology, const Sampler& sampler,
  const std::array<Lengths, 3>& lengths, const ReductionJob& job, const Progress& progress)
{
  const TopologyView active = topology.view();
  const Box& domain = active.layout.domain;
  const std::vector<Span> runs = topology.runsOf(kVoxelsPerTile);
  const auto add = [&](
                     scalar::Summarizer<Number, 1>& state, const scalar::Sample<Number, 1>& sample)
  {
    state.addExtremes(sample, sample.value);
    state.addSums(sample, job);
  };
  std::vector<Summary> parts(runs.size());
  std::vector<double> volumes(runs.size()); // of all active voxels, missing or not
  forEachTile(Backend::Cpu, static_cast<Index>(runs.size()), progress,
    [&](Index tile, Stage& /*stage*/)
    {
      Summary part;
      double volume = 0;
      for (Index block = runs[tile].first; block < runs[tile].end; ++block)
      {
        scalar::Summarizer<Number, 1> own; // only within a block do the places ascend
        active.forEachVoxel(block,
          [&](const Index3& voxel, Index place)
          {
            const Index3 at = minus(voxel, domain.origin);
            const double weight =
              lengths[0].each.at(at[0]) * lengths[1].each.at(at[1]) * lengths[2].each.at(at[2]);
            add(own, sampler.sample<Number>(place, flatten(at, domain.size), weight));
            volume += weight;
          });
        part.include(own.summary());
      }
      parts[tile] = part;
      volumes[tile] = volume;
    });

  const double rest = lengths[0].total * lengths[1].total * lengths[2].total -
    std::accumulate(volumes.begin(), volumes.end(), 0.0);
  scalar::Summarizer<Number, 1> one;
  add(one, sampler.sample<Number>(kAbsent, firstInactiveOf(active), rest));
  Summary background = one.summary();
  const Index copies = product(domain.size) - topology.voxels;
  background.count *= copies;
  background.inRange *= copies;
  background.wholeSum *= copies;
  background.realSum *= static_cast<double>(copies);

  // From the side of the many, whose mean then moves little.
  background.include(combined(parts));
  return background;
}

} // namespace

std::vector<Summary> SparseShortcut::summarize(const Fills& fills, const Bounds& range,
  const std::vector<double>& scales, const Progress& progress) const
{
  Stage host(Backend::Cpu);
  const std::array<Lengths, 3> lengths{ { { volume_, 0, host }, { volume_, 1, host },
    { volume_, 2, host } } };
  const Channel& channel = map_.channels.front();
  return generated(channel.format.components,
    [&](int component)
    {
      const ReductionJob job{ operandOf(volume_, fills), {}, range, scales[component] };
      return visit(channel.format.type,
        [&](auto zero)
        {
          return summarizeComponent<scalar::WideOf<decltype(zero)>>(map_.topology,
            { channel, job.operand, component }, lengths, job,
            partOf(progress, component, 1, channel.format.components));
        });
    });
}

} // namespace vkern::reduce
