#include "exec/HostSort.h"
#include "reduce/Projectors.h"
#include "sparse/reduce/SparseSamples.h"
#include "sparse/reduce/SparseShortcut.h"

#include <atomic>

namespace vkern::reduce
{
namespace
{

using namespace sparse;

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
    const int sorted = sortPairs(keys, blocks, count, 0, 64 - __builtin_clzll(product(size)));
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
    forEachRange(Backend::Cpu, stacks.count(), kStacksPerTile, progress,
      [&](Index first, Index end, Stage& /*stage*/)
      {
        std::vector<Line> section(topology_.layout.side() * topology_.layout.side());
        Alarms raised = 0;
        Index delivered = 0;
        for (Index stack = first; stack < end; ++stack)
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

  Alarms alarmsFor(const scalar::Sample<Number, 1>& sample) const
  {
    return sample.isPresent && !scalar::isOrdinaryIn<Number>(lines_.operand, sample.value)
      ? kSentinelSized
      : 0;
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

} // namespace

Alarms SparseShortcut::project(const ProjectionRequest& request, const Fills& fills,
  const Projected& to, const Progress& progress) const
{
  Stage host(Backend::Cpu);
  const Lengths lengths(volume_, request.axis, host);
  const TopologyView topology = map_.topology.view();
  const Stacks stacks(topology, request.axis);
  const Channel& channel = map_.channels.front();
  Alarms alarms = 0;
  for (int component = 0; component < channel.format.components; ++component)
  {
    Lines lines{ request.operation, operandOf(volume_, fills) };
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
