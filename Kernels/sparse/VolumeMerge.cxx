#include "sparse/VolumeMerge.h"

#include "core/Overlaps.h"
#include "sparse/MapKernels.h"

namespace vkern::sparse
{
namespace
{

/// Returns disjoint boxes that fill `domain`, each wholly inside or outside every cover.
std::vector<Box> regionsOf(const Box& domain, const std::array<MergeInput, 2>& inputs)
{
  std::vector<Box> regions{ domain };
  for (const MergeInput& input : inputs)
  {
    for (const Cover& cover : input.covers)
    {
      std::vector<Box> next = without(regions, cover.box);
      for (const Box& region : regions)
      {
        const Box inside = region.intersection(cover.box);
        next.insert(next.end(), inside.isEmpty() ? 0 : 1, inside);
      }
      regions = std::move(next);
    }
  }
  return regions;
}

int firstHolding(const std::vector<Box>& boxes, const Index3& voxel)
{
  const auto found =
    std::find_if(boxes.begin(), boxes.end(), [&](const Box& box) { return holds(box, voxel); });
  return static_cast<int>(found == boxes.end() ? kAbsent : found - boxes.begin());
}

void noteViolations(const DenseCombination& combined, MergeResult& result)
{
  if (combined.exceedsFloat32)
  {
    result.exceedingFloat32.insert(combined.channel.format.name);
  }
  if (combined.needsOtherFill)
  {
    result.needingOtherFill.insert(combined.channel.format.name);
  }
}

} // namespace

Cover coverOf(const BlockMap& map)
{
  return { map.topology.layout.domain, mapped(map.channels, &Channel::format) };
}

VolumeMerge::VolumeMerge(MergeInput first, MergeInput second, Overlay overlay, Operation operation,
  const std::map<std::string, Format>& formats)
  : inputs_{ std::move(first), std::move(second) }
  , overlay_(overlay)
  , operation_(operation)
{
  for (const Channel& channel : inputs_[0].map.channels)
  {
    addArray(formats.at(channel.format.name));
  }
  for (const Channel& channel : inputs_[1].map.channels)
  {
    if (!inputs_[0].map.find(channel.format.name))
    {
      addArray(formats.at(channel.format.name));
    }
  }
  if (overlay == Overlay::Union)
  {
    findActivated();
  }
}

void VolumeMerge::addArray(const Format& format)
{
  Array array{ format };
  Array ofMaps{ format };
  std::array<int, 2> covers{ kAbsent, kAbsent };
  for (int side = 0; side < 2; ++side)
  {
    const Channel* channel = inputs_[side].map.find(format.name);
    if (!channel)
    {
      continue;
    }
    Part& part = array.parts[side];
    Tuple backgrounds;
    for (const Cover& cover : inputs_[side].covers)
    {
      for (const Format& own : cover.formats)
      {
        if (own.name == format.name)
        {
          const Tuple background = converted(own, channel->format.type).background;
          append(backgrounds, background);
          part.boxes.push_back(cover.box);
        }
      }
    }
    part.backgrounds = { channel->format, { Space::Host, backgrounds } };
    array.isZeroOutside &= hasZeroBackground(channel->format);
    ofMaps.parts[side].backgrounds = { channel->format,
      { Space::Host, channel->format.background } };

    // The voxels that an intersection drops keep the background of the first grid.
    covers[side] = overlay_ == Overlay::Union || covers[0] == kAbsent ? 0 : kAbsent;
  }
  array.format.background = mergeBackgrounds(ofMaps, covers);
  arrays_.push_back(std::move(array));
}

void VolumeMerge::findActivated()
{
  const Box& domain = inputs_[0].map.topology.layout.domain;
  for (const Box& region : regionsOf(domain, inputs_))
  {
    const auto differsWithout = [&](bool first, bool second)
    {
      return anyOf(arrays_,
        [&](const Array& array)
        {
          const auto coverIn = [&](int side, bool isLeftOut) -> int
          { return isLeftOut ? kAbsent : firstHolding(array.parts[side].boxes, region.origin); };
          Format here = array.format;
          here.background = mergeBackgrounds(array, { coverIn(0, first), coverIn(1, second) });
          return here.background != array.format.background &&
            !(hasMissingBackground(here) && hasMissingBackground(array.format));
        });
    };
    if (differsWithout(false, false))
    {
      activatedBoxes_.push_back(region);
      continue;
    }
    const Topology first = within(inputs_[0].blanked, region);
    const Topology second = within(inputs_[1].blanked, region);
    if (first.voxels > 0 || second.voxels > 0)
    {
      const auto activate = [&](const Topology& voxels, bool withoutFirst, bool withoutSecond)
      {
        if (voxels.voxels > 0 && differsWithout(withoutFirst, withoutSecond))
        {
          activatedBlanks_.push_back({ voxels });
        }
      };
      activate(merge(first, second, Overlay::Difference), true, false);
      activate(merge(second, first, Overlay::Difference), false, true);
      activate(merge(first, second, Overlay::Intersection), true, true);
    }
  }
}

Tuple VolumeMerge::mergeBackgrounds(const Array& array, const std::array<int, 2>& covers)
{
  const auto operandOf = [&](int side)
  {
    return covers[side] == kAbsent
      ? DenseOperand()
      : DenseOperand{ {}, &array.parts[side].backgrounds, &covers[side] };
  };
  const DenseCombination combined = MapKernels<Space::Host>::combineDense(
    array.format, array.isZeroOutside, 1, operandOf(0), operandOf(1), operation_);
  noteViolations(combined, ofBackgrounds_);
  const Storage<std::byte>& values = combined.channel.values;
  return { values.data(), values.data() + values.bytes() };
}

double VolumeMerge::activatedBytes() const
{
  double bytesPerVoxel = 2 * (sizeof(Index) + sizeof(int)); // for the places and the covers
  for (const Array& array : arrays_)
  {
    bytesPerVoxel += static_cast<double>(array.format.shapeOf(1).bytes());
  }
  return sumOf(activatedBoxes_, [](const Box& box) { return realProduct(box.size); }) *
    bytesPerVoxel;
}

MergeResult VolumeMerge::run(Space space) const
{
  const std::array<BlockMap, 2> maps{ inputs_[0].map.in(space), inputs_[1].map.in(space) };
  Topology topology = merge(maps[0].topology, maps[1].topology, overlay_);
  std::vector<BlockMap> activated = activatedBlanks_;
  append(activated,
    mapped(activatedBoxes_,
      [&](const Box& box) { return BlockMap{ allVoxelsOf({ box, topology.layout.side() }) }; }));
  if (!activated.empty())
  {
    topology = merge(topology, unite(std::move(activated)).topology.in(space), Overlay::Union);
  }
  MergeResult result = ofBackgrounds_;
  const BlockMap merged = withKernels(space,
    [&](auto kernels)
    {
      const std::array<Storage<Index>, 2> places{ kernels.placesIn(maps[0].topology, topology),
        kernels.placesIn(maps[1].topology, topology) };
      BlockMap map{ topology };
      for (const Array& array : arrays_)
      {
        std::array<Channel, 2> backgrounds;
        std::array<Storage<int>, 2> covers;
        std::array<DenseOperand, 2> operands;
        for (int side = 0; side < 2; ++side)
        {
          const Part& part = array.parts[side];
          const Topology& blanked = inputs_[side].blanked;
          if (part.boxes.empty())
          {
            continue;
          }
          if (blanked.voxels > 0 || !part.boxes.front().contains(topology.layout.domain))
          {
            covers[side] = kernels.coversOf(topology, part.boxes, blanked.in(space));
          }
          backgrounds[side] = { part.backgrounds.format, part.backgrounds.values.in(space) };
          operands[side] = { { maps[side].find(array.format.name), places[side].data() },
            &backgrounds[side], covers[side].data() };
        }
        const DenseCombination combined = kernels.combineDense(
          array.format, array.isZeroOutside, topology.voxels, operands[0], operands[1], operation_);
        noteViolations(combined, result);
        map.channels.push_back(combined.channel);
      }
      return map;
    });
  result.map = merged.in(Space::Host);
  return result;
}

} // namespace vkern::sparse
