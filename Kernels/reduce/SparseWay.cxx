#include "reduce/SparseWay.h"

#include "reduce/Projectors.h"
#include "reduce/Summarizer.h"
#include "sparse/Column.h"
#include "sparse/HostSort.h"
#include "sparse/MapOperations.h"
#include "sparse/SparseArray.h"

#include <atomic>
#include <numeric>

namespace vkern::reduce
{
namespace
{

using namespace sparse;
namespace scalar = VKERN_TARGET_NAMESPACE; // the dense kernels' operators, one value at a time

constexpr Index kVoxelsPerTile = 1 << 16;

// A voxel costs about this many times what it does in the dense kernels.
constexpr Index kSparseCost = 4;

/// One component of a map, as samples for the operators.
class Sampler
{
public:
  Sampler(const Channel& channel, const Operand& operand, int component)
    : values_(channel.views()[component])
    , background_(channel.format.backgroundViews()[component])
    , operand_(operand)
  {
  }

  /// Of the active voxel at `place`, or of the background for kAbsent.
  template <class Number>
  scalar::Sample<Number, 1> sample(Index place, Index position, double weight) const
  {
    const Number value =
      place == kAbsent ? background_.read<Number>(0) : values_.read<Number>(place);
    bool isPresent = value == value;
    for (int fill = 0; fill < operand_.fillCount; ++fill)
    {
      isPresent &= value != operand_.fills[fill].as<Number>();
    }
    return { value, isPresent, position, weight };
  }

private:
  Column values_;
  Column background_;
  const Operand& operand_;
};

/// The lengths that the entries along an axis stand for.
struct Lengths
{
  Lengths(const Volume& volume, int axis, Stage& host)
    : each(
        volume.spacing[axis].weights(Spacing::Measure::Length, 0, volume.size[axis], false, host))
  {
    const Index count = volume.size[axis];
    const double even = count == 1
      ? each.first
      : each.first + each.last + each.inner * static_cast<double>(count - 2);
    total = each.table ? std::accumulate(each.table, each.table + count, 0.0) : even;
  }

  Weights each;
  double total;
};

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

  Summary whole;
  for (const Summary& part : parts)
  {
    whole.include(part);
  }
  // From the side of the many, whose mean then moves little.
  background.include(whole);
  return background;
}

/// The blocks that lie behind one another along an axis.
class Stacks
{
public:
  Stacks(const TopologyView& topology, int axis)
    : keys_(2 * topology.blocks)
    , blocks_(2 * topology.blocks)
  {
    const Index count = topology.blocks;
    const Index3& size = topology.layout.blocks.size;
    for (Index block = 0; block < count; ++block)
    {
      Index3 position = unflatten(topology.keys[block], size);
      position[axis] = 0;
      keys_[block] = flatten(position, size);
      blocks_[block] = block;
    }
    std::uint64_t* const keys[] = { keys_.data(), keys_.data() + count };
    std::uint32_t* const blocks[] = { blocks_.data(), blocks_.data() + count };
    const int sorted = host::sortPairs(keys, blocks, count, 0, 64 - __builtin_clzll(product(size)));
    order_ = blocks[sorted];
    for (Index item = 0; item <= count; ++item)
    {
      if (item == 0 || item == count || keys[sorted][item] != keys[sorted][item - 1])
      {
        firsts_.push_back(item);
      }
    }
  }

  Index count() const { return static_cast<Index>(firsts_.size()) - 1; }

  /// In their order along the axis.
  template <class Visit>
  void forEachBlock(Index stack, Visit visit) const
  {
    std::for_each(order_ + firsts_[stack], order_ + firsts_[stack + 1], visit);
  }

private:
  std::vector<std::uint64_t> keys_;
  std::vector<std::uint32_t> blocks_;
  const std::uint32_t* order_;
  std::vector<Index> firsts_;
};

/// Projects one component with one operator.
template <class Kind>
class LineProjector
{
  using Number = typename Kind::Number;
  using State = typename Kind::template State<1>;

public:
  LineProjector(const TopologyView& topology, const Sampler& sampler, const Lengths& lengths,
    int axis, const Lines& lines)
    : topology_(topology)
    , sampler_(sampler)
    , lengths_(lengths)
    , axis_(axis)
    , lines_(lines)
  {
  }

  Alarms run(const Stacks& stacks, const Progress& progress) const
  {
    constexpr Index kStacksPerTile = 64;
    std::atomic<Alarms> alarms{ 0 };
    const Alarms ofBackground = deliverBackground();
    std::atomic<Index> touched{ 0 };
    forEachTile(Backend::Cpu, ceilDiv(stacks.count(), kStacksPerTile), progress,
      [&](Index tile, Stage& /*stage*/)
      {
        const Index end = std::min(stacks.count(), (tile + 1) * kStacksPerTile);
        std::vector<Line> section(topology_.layout.side() * topology_.layout.side());
        Alarms raised = 0;
        Index delivered = 0;
        for (Index stack = tile * kStacksPerTile; stack < end; ++stack)
        {
          stacks.forEachBlock(stack, [&](Index block) { raised |= addBlock(block, section); });
          for (Line& line : section)
          {
            delivered += line.active > 0;
            raised |= line.active > 0 ? deliver(std::exchange(line, {})) : 0;
          }
        }
        alarms |= raised;
        touched += delivered;
      });
    return alarms | (touched < product(lines_.result.size) ? ofBackground : 0);
  }

private:
  struct Line
  {
    State state;
    Index active = 0;
    double activeLength = 0;
    Index firstInactive = 0;
    Index3 position{};
  };

  static Alarms alarmsFor(const scalar::Sample<Number, 1>& sample)
  {
    return std::abs(static_cast<double>(sample.value)) >= kSmallestSuspect ? kSentinelSized : 0;
  }

  Alarms addBlock(Index block, std::vector<Line>& section) const
  {
    const BlockLayout& layout = topology_.layout;
    const int across[] = { axis_ == 0 ? 1 : 0, axis_ == 2 ? 1 : 2 };
    const Index last = layout.side() - 1;
    Alarms alarms = 0;
    topology_.forEachVoxel(block,
      [&](const Index3& voxel, Index place)
      {
        Line& line = section[(voxel[across[0]] & last) + (voxel[across[1]] & last) * layout.side()];
        line.position = minus(voxel, layout.domain.origin);
        const Index step = std::exchange(line.position[axis_], 0);
        const auto sample = sampler_.sample<Number>(place, step, lengths_.each.at(step));
        line.state.add(sample, lines_);
        line.activeLength += sample.weight;
        line.firstInactive += line.firstInactive == step;
        ++line.active;
        alarms |= alarmsFor(sample);
      });
    return alarms;
  }

  /// Adds the line's inactive voxels first: one of them, doubled again and again.
  Alarms deliver(Line line) const
  {
    Index copies = topology_.layout.domain.size[axis_] - line.active;
    const double share =
      (lengths_.total - line.activeLength) / static_cast<double>(std::max<Index>(copies, 1));
    const auto background = sampler_.sample<Number>(kAbsent, line.firstInactive, share);
    State doubled;
    doubled.add(background, lines_);
    for (; copies > 0; copies /= 2, doubled.add(State(doubled)))
    {
      if (copies % 2 == 1)
      {
        line.state.add(doubled);
      }
    }
    return line.state.deliver(lines_, line.position) | alarmsFor(background);
  }

  /// Gives every line the result of one without active voxels.
  Alarms deliverBackground() const
  {
    const Alarms alarms = deliver({});
    std::vector<View> written{ lines_.result, lines_.isEmpty };
    for (int word = 1; lines_.handsOver && word < kStateWords; ++word)
    {
      written.emplace_back(lines_.result).data = lines_.result.at<std::uint64_t>({}) + word;
    }
    for (const View& whole : written)
    {
      if (whole.data)
      {
        std::uint64_t first = 0;
        std::memcpy(&first, whole.data, sizeOf(whole.type));
        PlainSource({ { &first, whole.type, whole.size } })
          .expand({ {}, whole.size }, { whole }, Backend::Cpu);
      }
    }
    return alarms;
  }

  const TopologyView& topology_;
  const Sampler& sampler_;
  const Lengths& lengths_;
  int axis_;
  const Lines& lines_;
};

Operand operandOf(const Volume& volume, const Fills& fills, int component)
{
  return OperandReader(volume.pieces.front(), fills).withoutValues({}, component);
}

} // namespace

std::optional<BlockMap> sparseMapOf(const Volume& volume)
{
  std::vector<const SparseArray*> arrays;
  double active = 0;
  Index covered = 0;
  for (const Piece& piece : volume.pieces)
  {
    const auto* array = arrays.emplace_back(dynamic_cast<const SparseArray*>(piece.values.get()));
    if (!array || piece.blanks.flags || array->grain() != arrays.front()->grain() ||
      array->format().background != arrays.front()->format().background)
    {
      return std::nullopt;
    }
    active += static_cast<double>(array->topology().voxels);
    covered += product(piece.box.size);
  }
  if (covered != product(volume.size) ||
    kSparseCost * active > static_cast<double>(product(volume.size)))
  {
    return std::nullopt;
  }
  // Where the first piece has the volume's first voxel. The others mostly agree, and need no shift.
  const Index3 origin =
    minus(arrays.front()->topology().layout.domain.origin, volume.pieces.front().origin);
  std::vector<BlockMap> parts;
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    const Piece& piece = volume.pieces[index];
    const Topology& topology = arrays[index]->topology();
    const Index3& own = topology.layout.domain.origin;
    BlockMap map{ topology, { arrays[index]->channel(Backend::Cpu) } };
    map.channels.front().format.name.clear();
    parts.push_back(shift(relay(map, within(topology, piece.box.movedBy(own))),
      minus(plus(origin, piece.origin), own)));
  }
  return unite(std::move(parts));
}

Sources distinctPartsOf(const BlockMap& map)
{
  const Format& format = map.channels.front().format;
  const Index inactive = product(map.topology.layout.domain.size) - map.topology.voxels;
  const Topology none(
    { { {}, { std::min<Index>(inactive, 2), 1, 1 } }, map.topology.layout.side() });
  return { SparseArray(map.topology, map.channels.front()).values(),
    std::make_shared<SparseArray>(none, Channel::allocate(format, Space::Host, 0)) };
}

std::vector<Summary> summarizeSparse(const BlockMap& map, const Volume& volume, const Fills& fills,
  const Bounds& range, const std::vector<double>& scales, const Progress& progress)
{
  Stage host(Backend::Cpu);
  const std::array<Lengths, 3> lengths{ { { volume, 0, host }, { volume, 1, host },
    { volume, 2, host } } };
  const Channel& channel = map.channels.front();
  std::vector<Summary> summaries;
  for (int component = 0; component < channel.format.components; ++component)
  {
    const ReductionJob job{ operandOf(volume, fills, component), {}, range, scales[component] };
    summaries.push_back(visit(channel.format.type,
      [&](auto zero)
      {
        return summarizeComponent<scalar::WideOf<decltype(zero)>>(map.topology,
          { channel, job.operand, component }, lengths, job,
          partOf(progress, component, 1, channel.format.components));
      }));
  }
  return summaries;
}

Alarms projectSparse(const BlockMap& map, const Volume& volume, const ProjectionRequest& request,
  const Fills& fills, const Projected& to, const Progress& progress)
{
  Stage host(Backend::Cpu);
  const Lengths lengths(volume, request.axis, host);
  const TopologyView topology = map.topology.view();
  const Stacks stacks(topology, request.axis);
  const Channel& channel = map.channels.front();
  Alarms alarms = 0;
  for (int component = 0; component < channel.format.components; ++component)
  {
    Lines lines{ request.operation, operandOf(volume, fills, component) };
    lines.range = boundsIn(channel.format.type, request.range.lowest, request.range.highest);
    lines.firstIndex = request.firstIndex;
    to.connect(lines, component);
    const Sampler sampler(channel, lines.operand, component);
    scalar::visitProjector(lines,
      [&](auto /*zero*/, auto kind)
      {
        alarms |= LineProjector<decltype(kind)>(topology, sampler, lengths, request.axis, lines)
                    .run(stacks, partOf(progress, component, 1, channel.format.components));
      });
  }
  return alarms;
}

} // namespace vkern::reduce
