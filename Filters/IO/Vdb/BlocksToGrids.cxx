#include "IO/Vdb/BlocksToGrids.h"

#include "Arrays/MemoryLimit.h"
#include "core/Collections.h"
#include "core/Error.h"

#include <atomic>
#include <cfloat>
#include <cmath>

namespace vkern::vdb
{
namespace
{

constexpr Index kValuesPerTile = 1 << 18;

template <class T>
bool isMissing(T value, const sparse::Format& format)
{
  const auto number = static_cast<double>(value);
  return std::isnan(number) || (!format.fills.empty() && format.isMissing(number));
}

/// Tells whether the background and all active values pass `test`, unless they are missing.
template <class T, class Test>
bool allValues(const sparse::Channel& channel, Test test)
{
  const auto allIn = [&](const std::byte* bytes, Index first, Index end)
  {
    const T* values = reinterpret_cast<const T*>(bytes);
    return std::all_of(values + first, values + end,
      [&](T value) { return test(value) || isMissing(value, channel.format); });
  };
  std::atomic<bool> holds = allIn(channel.format.background.data(), 0, channel.format.components);
  forEachRange(Backend::Cpu, channel.values.bytes() / Index{ sizeof(T) }, kValuesPerTile, {},
    [&](Index first, Index end, Stage& /*stage*/)
    {
      if (holds && !allIn(channel.values.data(), first, end))
      {
        holds = false;
      }
    });
  return holds;
}

template <class T>
bool fitsFloat(T value)
{
  return std::abs(static_cast<double>(value)) <= FLT_MAX || std::isinf(static_cast<double>(value));
}

template <class T>
bool isFloat(T value)
{
  using Wide = std::conditional_t<std::is_integral_v<T> && sizeof(T) == 8, long double, double>;
  return fitsFloat(value) &&
    static_cast<Wide>(static_cast<float>(value)) == static_cast<Wide>(value);
}

template <class T>
bool becomesFloat(const sparse::Channel& channel, ValueType wanted)
{
  if (wanted == ValueType::Original || std::numeric_limits<T>::digits <= FLT_MANT_DIG)
  {
    return wanted != ValueType::Original || std::is_same_v<T, float>;
  }
  if (wanted == ValueType::Auto)
  {
    return allValues<T>(channel, [](T value) { return isFloat(value); });
  }
  if (!allValues<T>(channel, [](T value) { return fitsFloat(value); }))
  {
    throw InputError("array '" + channel.format.name +
      "' has values beyond 3.4e38, which float32 cannot hold. Set ValueType to 'Auto', or scale "
      "the array with Calculator");
  }
  return true;
}

/// Returns the corners of the cubes of `side` that hold the voxels, each once.
std::vector<Index3> cubesAround(std::vector<Index3> voxels, Index side)
{
  for (Index3& voxel : voxels)
  {
    voxel = perAxis([&](int axis) { return voxel[axis] & -side; });
  }
  voxels.erase(std::unique(voxels.begin(), voxels.end()), voxels.end()); // shortens the sort
  std::sort(voxels.begin(), voxels.end());
  voxels.erase(std::unique(voxels.begin(), voxels.end()), voxels.end());
  return voxels;
}

std::vector<Index3> leafCornersOf(const sparse::Topology& topology)
{
  const Index along = ceilDiv(topology.layout.side(), kLeafSide);
  std::vector<Index3> corners;
  for (Index block = 0; block < topology.blocks(); ++block)
  {
    const Index3 corner = topology.view().cornerOf(block);
    for (Index leaf = 0; leaf < along * along * along; ++leaf)
    {
      const Index3 step = unflatten(leaf, { along, along, along });
      corners.push_back(perAxis([&](int axis) { return corner[axis] + step[axis] * kLeafSide; }));
    }
  }
  return cubesAround(std::move(corners), kLeafSide);
}

/// An internal node has a slot for each possible child, so scattered voxels take far more memory in
/// a tree than in blocks.
void requireRoomFor(const OutputGrid& grid, int copies)
{
  const auto valueBytes = static_cast<double>(sizeOf(grid.type) * grid.components);
  double bytes = static_cast<double>(grid.corners.size()) * kLeafVoxels * valueBytes;
  std::vector<Index3> nodes = grid.corners;
  for (const NodeLevel& level : { kLowerNodes, kUpperNodes })
  {
    nodes = cubesAround(std::move(nodes), level.side());
    bytes += static_cast<double>(nodes.size()) * level.children() * std::max(valueBytes, 8.0);
  }
  requireMemory("OpenVDB's tree of '" + grid.name + "' would take", bytes * copies,
    "Save a part of it, or a coarser grid from Volume Downsample");
}

/// Calls `visit` with the number in the leaf and the place of each active voxel of that leaf.
template <class Visit>
void forEachVoxelIn(const sparse::TopologyView& topology, const Index3& corner, Visit visit)
{
  // A cube of this side lies in one block and in one leaf.
  const int side = std::min(topology.layout.side(), kLeafSide);
  const Index along = kLeafSide / side;
  for (Index cube = 0; cube < along * along * along; ++cube)
  {
    const Index3 step = unflatten(cube, { along, along, along });
    const Index3 first = perAxis([&](int axis) { return corner[axis] + step[axis] * side; });
    const Index block = topology.findBlock(first);
    int word = 0;
    Index start = block == sparse::kAbsent ? 0 : topology.starts[block];
    for (int row = 0; block != sparse::kAbsent && row < side * side; ++row)
    {
      const Index3 voxel = plus(first, { 0, row % side, row / side });
      const int bit = topology.layout.bitOf(voxel);
      for (; word < bit / sparse::kWordBits; ++word)
      {
        start += countBits(topology.maskOf(block, word));
      }
      const sparse::MaskWord mask = topology.maskOf(block, word);
      Index place = start + countBitsBelow(mask, bit % sparse::kWordBits);
      const auto number =
        static_cast<int>(flatten(minus(voxel, corner), { kLeafSide, kLeafSide, kLeafSide }));
      forEachBit(mask >> bit % sparse::kWordBits & ((1U << side) - 1),
        [&](int x) { visit(transposed(number + x), place++); });
    }
  }
}

/// Converts the components of a tuple, unless one of them is missing.
template <int Components, class T, class Value>
bool convert(const T* tuple, const sparse::Format& format, Value* converted)
{
  for (int component = 0; component < Components; ++component)
  {
    if (isMissing(tuple[component], format))
    {
      return false;
    }
  }
  for (int component = 0; component < Components; ++component)
  {
    converted[component] = static_cast<Value>(tuple[component]); // NOLINT(*-signed-char-misuse)
  }
  return true;
}

template <class T, class Value, int Components>
std::vector<OutputGrid> gridsAs(const sparse::BlockMap& map, OutputGrid model)
{
  const sparse::Format& format = map.channels.front().format;
  const int count = format.components / Components;
  model.type = scalarTypeOf<Value>();
  model.components = Components;
  model.background.resize(Components * sizeof(Value));
  requireRoomFor(model, count);
  return generated(count,
    [&](int component)
    {
      OutputGrid grid = model;
      grid.name += count > 1 ? "_" + std::to_string(component) : "";
      convert<Components>(reinterpret_cast<const T*>(format.background.data()) + component, format,
        reinterpret_cast<Value*>(grid.background.data()));
      grid.fillLeaf = [map, component](const Index3& corner, LeafMask& active, void* values)
      {
        const sparse::Channel& channel = map.channels.front();
        const T* tuples = reinterpret_cast<const T*>(channel.values.data()) + component;
        forEachVoxelIn(map.topology.view(), corner,
          [&](int voxel, Index place)
          {
            if (convert<Components>(tuples + place * channel.format.components, channel.format,
                  static_cast<Value*>(values) + voxel * Components))
            {
              setOn(active.data(), voxel);
            }
          });
      };
      return grid;
    });
}

template <class T>
std::vector<OutputGrid> gridsFrom(
  const sparse::BlockMap& map, const OutputGrid& model, ValueType wanted)
{
  const sparse::Channel& channel = map.channels.front();
  if (becomesFloat<T>(channel, wanted))
  {
    return channel.format.components == 3 ? gridsAs<T, float, 3>(map, model)
                                          : gridsAs<T, float, 1>(map, model);
  }
  if constexpr (std::is_same_v<T, std::uint64_t>)
  {
    if (!allValues<T>(channel, [](T value) { return value <= INT64_MAX; }))
    {
      throw InputError("VDB holds no integers beyond 2^63, as '" + channel.format.name +
        "' has them. Set ValueType to 'Float32', or leave the array out");
    }
  }
  using Integer =
    std::conditional_t<(std::numeric_limits<T>::digits < 32), std::int32_t, std::int64_t>;
  return gridsAs<T, std::conditional_t<std::is_floating_point_v<T>, T, Integer>, 1>(map, model);
}

} // namespace

std::vector<OutputGrid> gridsOf(
  const sparse::BlockMap& map, const Transform& toWorld, ValueType wanted)
{
  const sparse::Format& format = map.channels.front().format;
  OutputGrid model;
  model.name = format.name;
  model.toWorld = toWorld;
  model.extent = map.topology.layout.domain;
  model.corners = leafCornersOf(map.topology);
  return visit(
    format.type, [&](auto zero) { return gridsFrom<decltype(zero)>(map, model, wanted); });
}

} // namespace vkern::vdb
