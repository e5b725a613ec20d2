#include "sparse/MapOperations.h"

#include "sparse/Locator.h"
#include "sparse/MapKernels.h"

#include <mutex>
#include <utility>

namespace vkern::sparse
{
namespace
{

constexpr Index kPointsPerTile = 1 << 16;

/// A type that holds the values of both.
ScalarType commonTypeOf(ScalarType first, ScalarType second)
{
  if (first == second)
  {
    return first;
  }
  return isFloating(first) || isFloating(second) ? ScalarType::Float64 : ScalarType::Int64;
}

void requireAlike(const Topology& first, const Topology& second)
{
  if (first.layout.side() != second.layout.side())
  {
    throw InputError("The grids have different block sizes, " +
      std::to_string(first.layout.side()) + " and " + std::to_string(second.layout.side()) +
      ". Give both the same BlockSize.");
  }
  if (first.space() != second.space())
  {
    throw InputError("One sparse grid lies on the host and the other on the GPU.");
  }
}

/// So that cutting a topology into many parts takes no longer than going over it once.
Topology blocksTouching(const Topology& topology, const Box& box)
{
  const TopologyView all = topology.view();
  std::vector<Key> keys;
  std::vector<MaskWord> masks;
  for (const Span& run : topology.runsIn(box))
  {
    keys.insert(keys.end(), all.keys + run.first, all.keys + run.end);
    masks.insert(masks.end(), all.masks + run.first * all.layout.words(),
      all.masks + run.end * all.layout.words());
  }
  return MapKernels<Space::Host>::compact(
    all.layout, static_cast<Index>(keys.size()), keys.data(), masks.data());
}

} // namespace

ScalarType resultTypeOf(ScalarType type, Operation operation)
{
  if (!isFloating(type) && operation == Operation::Mean)
  {
    return ScalarType::Float64;
  }
  const bool widens = operation == Operation::Sum && !isFloating(type) && sizeOf(type) < 8;
  return widens ? ScalarType::Int64 : type;
}

Format converted(const Format& format, ScalarType type)
{
  Format result = format;
  result.type = type;
  if (type != format.type && !format.background.empty())
  {
    result.background = tupleOf(0, type, format.components);
    convertRows(format.backgroundViews(), result.backgroundViews());
  }
  return result;
}

Format mergedFormatOf(const Format& first, const Format& second, Operation operation)
{
  if (first.components != second.components)
  {
    throw InputError("Array '" + first.name + "' has " + std::to_string(first.components) +
      " components in one grid and " + std::to_string(second.components) +
      " in the other. Rename it in one of them.");
  }
  Format format = converted(first, resultTypeOf(commonTypeOf(first.type, second.type), operation));
  std::copy_if(second.fills.begin(), second.fills.end(), std::back_inserter(format.fills),
    [&](double fill) { return !first.isMissing(fill); });
  return format;
}

void requireBinnable(Index points)
{
  if (points > kMaxPoints)
  {
    throw InputError("There are " + std::to_string(points) + " points, but at most " +
      std::to_string(kMaxPoints) + " can be binned at once. Bin them in parts, and merge those.");
  }
}

Box domainOf(const Points& points)
{
  const Locator locator(points);
  Box domain;
  std::mutex mutex;
  forEachRange(Backend::Cpu, points.count(), kPointsPerTile, {},
    [&](Index first, Index end, Stage& /*stage*/)
    {
      constexpr Index kFar = Index{ 1 } << 61;
      Index3 lowest{ kFar, kFar, kFar };
      Index3 highest{ -kFar, -kFar, -kFar };
      for (Index point = first; point < end; ++point)
      {
        Index3 voxel;
        const bool counts = locator.locate(point, voxel);
        for (int axis = 0; axis < 3 && counts; ++axis)
        {
          lowest[axis] = std::min(lowest[axis], voxel[axis]);
          highest[axis] = std::max(highest[axis], voxel[axis]);
        }
      }
      const std::scoped_lock lock(mutex);
      domain = Box{ lowest, plus(minus(highest, lowest), { 1, 1, 1 }) }.boundingUnion(domain);
    });
  return domain;
}

BlockMap bin(const Points& points, const std::vector<Attribute>& attributes, Operation operation,
  const BlockLayout& layout, const std::string& countName)
{
  requireBinnable(points.count());
  return withKernels(points.space(),
    [&](auto kernels) { return kernels.bin(points, attributes, operation, layout, countName); });
}

Topology merge(const Topology& first, const Topology& second, Overlay overlay)
{
  requireAlike(first, second);
  const Box domain = first.layout.domain.boundingUnion(second.layout.domain);
  return withKernels(
    first.space(), [&](auto kernels) { return kernels.overlaid(first, second, overlay, domain); });
}

BlockMap merge(const BlockMap& first, const BlockMap& second, Overlay overlay, Operation operation)
{
  const Topology topology = merge(first.topology, second.topology, overlay);
  if (overlay == Overlay::Difference)
  {
    return relay(first, topology);
  }
  return withKernels(first.space(),
    [&](auto kernels)
    {
      const Storage<Index> inFirst = kernels.placesIn(first.topology, topology);
      const Storage<Index> inSecond = kernels.placesIn(second.topology, topology);
      BlockMap merged{ topology };
      const auto add = [&](const Format& format, const Channel* own, const Channel* other)
      {
        merged.channels.push_back(kernels.combine(
          format, topology.voxels, { own, inFirst.data() }, { other, inSecond.data() }, operation));
      };
      for (const Channel& own : first.channels)
      {
        const Channel* other = second.find(own.format.name);
        add(other ? mergedFormatOf(own.format, other->format, operation) : own.format, &own, other);
      }
      for (const Channel& other : second.channels)
      {
        if (!first.find(other.format.name))
        {
          add(other.format, nullptr, &other);
        }
      }
      return merged;
    });
}

BlockMap unite(std::vector<BlockMap> maps)
{
  for (std::size_t step = 1; step < maps.size(); step *= 2)
  {
    for (std::size_t first = 0; first + step < maps.size(); first += 2 * step)
    {
      maps[first] = merge(maps[first], std::exchange(maps[first + step], BlockMap()),
        Overlay::Union, Operation::Last);
    }
  }
  return maps.front();
}

BlockMap insert(const BlockMap& map, const Points& points, const std::vector<Attribute>& attributes,
  Operation operation)
{
  return merge(
    map, bin(points, attributes, operation, map.topology.layout), Overlay::Union, operation);
}

BlockMap remove(const BlockMap& map, const Points& points)
{
  return merge(map, bin(points, {}, Operation::Last, map.topology.layout), Overlay::Difference,
    Operation::Last);
}

BlockMap relay(const BlockMap& map, const Topology& topology)
{
  requireAlike(map.topology, topology);
  if (topology.isCopyOf(map.topology) || map.channels.empty())
  {
    return { topology, map.channels };
  }
  return withKernels(map.space(),
    [&](auto kernels)
    {
      const Storage<Index> places = kernels.placesIn(map.topology, topology);
      const auto relaid = [&](const Channel& channel)
      {
        return kernels.combine(
          channel.format, topology.voxels, { &channel, places.data() }, {}, Operation::Last);
      };
      return BlockMap{ topology, mapped(map.channels, relaid) };
    });
}

Topology within(const Topology& topology, const Box& domain)
{
  if (domain == topology.layout.domain)
  {
    return topology;
  }
  const Topology near =
    topology.space() == Space::Host ? blocksTouching(topology, domain) : topology;
  return withKernels(near.space(), [&](auto kernels)
    { return kernels.overlaid(near, Topology(near.layout), Overlay::Union, domain); });
}

Index voxelsWithin(const Topology& topology, const std::vector<Box>& boxes)
{
  return sumOf(boxes, [&](const Box& box) { return within(topology, box).voxels; });
}

Topology allVoxelsOf(const BlockLayout& layout)
{
  const Index blocks = layout.domain.isEmpty() ? 0 : product(layout.blocks.size);
  std::vector<MaskWord> masks;
  masks.reserve(blocks * layout.words());
  for (Key key = 0; key < blocks; ++key)
  {
    for (int word = 0; word < layout.words(); ++word)
    {
      masks.push_back(layout.bitsIn(layout.domain, layout.cornerOf(key), word));
    }
  }
  return MapKernels<Space::Host>::compact(layout, blocks, nullptr, masks.data());
}

Topology unblanked(const Topology& topology, const Blanks& blanks)
{
  return withKernels(
    topology.space(), [&](auto kernels) { return kernels.unblanked(topology, blanks); });
}

Topology dilate(const Topology& topology, const Index3& below, const Index3& above)
{
  const Index side = topology.layout.side();
  Topology grown = topology;
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index reach = std::min(std::max(below[axis], above[axis]), // beyond it nothing changes
      topology.layout.domain.size[axis] - 1);
    for (Index done = 0; done < reach; done += side)
    {
      const auto stepOf = [&](Index distance)
      { return static_cast<int>(std::clamp<Index>(distance - done, 0, side)); };
      grown = withKernels(topology.space(), [&](auto kernels)
        { return kernels.dilate(grown, axis, stepOf(below[axis]), stepOf(above[axis])); });
    }
  }
  return grown;
}

BlockMap shift(const BlockMap& map, const Index3& offset)
{
  const int side = map.topology.layout.side();
  const BlockLayout layout(map.topology.layout.domain.movedBy(offset), side);
  if (allOf(offset, [&](Index step) { return step % side == 0; }))
  {
    BlockMap moved = map;
    moved.topology.layout = layout;
    return moved;
  }
  const Storage<Index3> voxels =
    withKernels(map.space(), [&](auto kernels) { return kernels.voxelsOf(map.topology, offset); });
  const auto attributes = mapped(map.channels,
    [](const Channel& channel) { return Attribute{ channel.views(), channel.format }; });
  const Shape positions{ ScalarType::Int64, { voxels.count(), 1, 1 }, 3 };
  return bin(
    { interleaved(voxels.data(), positions, map.space()) }, attributes, Operation::Last, layout);
}

Storage<Index3> voxelsOf(const Topology& topology)
{
  return withKernels(
    topology.space(), [&](auto kernels) { return kernels.voxelsOf(topology, {}); });
}

} // namespace vkern::sparse
