// Bins points into a map. It sorts them stably by voxel, and then each voxel combines its run of
// points in order.
#pragma once

#include "sparse/Combining.h"
#include "sparse/MapKernels.h"
#include "sparse/PointOrder.h"

namespace vkern::sparse
{
inline namespace VKERN_LOOP_NAMESPACE
{

/// Holds the points in the order of their voxels' places.
struct Runs
{
  Topology topology;
  Storage<std::uint32_t> firsts; // of each voxel, and the end of the last
  Storage<std::uint32_t> payloads;
  Choice beginnings; // the same points as `firsts`
};

/// Returns the blocks' masks. `bits` has the number that each active voxel has in its block. An
/// item writes `Words` words: where voxels are few, a whole sector of the GPU's memory.
template <int Words>
Storage<MaskWord> masksOf(const Topology& topology, const std::uint16_t* bits)
{
  struct alignas(Words * sizeof(MaskWord)) Part
  {
    MaskWord words[Words];
  };
  Storage<MaskWord> all(kSpace, topology.blocks() * topology.layout.words());
  const int partShift = bitsFor(topology.layout.words() / Words) - 1;
  const Index* starts = topology.starts.data();
  MaskWord* masks = all.data();
  forEach(all.count() / Words, kLightGrain / Words,
    [=] VKERN_LOOP_BODY(Index item)
    {
      const Index block = item >> partShift;
      const int firstBit = static_cast<int>(item - (block << partShift)) * Words * kWordBits;
      const Index end = starts[block + 1];
      Part part{};
      for (Index place = partitionPoint(
             starts[block], end, [&](Index other) { return bits[other] < firstBit; });
        place < end && bits[place] < firstBit + Words * kWordBits; ++place)
      {
        const int bit = bits[place] - firstBit;
        for (int word = 0; word < Words; ++word)
        {
          part.words[word] |= bit / kWordBits == word ? MaskWord{ 1 } << bit % kWordBits : 0;
        }
      }
      reinterpret_cast<Part*>(masks)[item] = part;
    });
  return all;
}

/// Chooses the sorted keys that differ from the one before in the bits from `shift` on.
template <class SortKey>
Choice chooseFirsts(const SortKey* keys, Index count, int shift, SortKey none)
{
  return choose(count,
    [=] VKERN_LOOP_BODY(Index point) -> bool
    {
      const SortKey key = keys[point];
      const SortKey before = point > 0 ? keys[point - 1] : none;
      return (key != none) & ((key ^ before) >> shift != 0);
    });
}

template <class SortKey>
Runs runsOf(const KeyValuePairs<SortKey>& sorted, const BlockLayout& layout, SortKey none)
{
  const Index count = sorted.keys.count();
  const SortKey* keys = sorted.keys.data();
  const int voxelShift = layout.voxelShift();
  const Choice voxelFirsts = chooseFirsts(keys, count, 0, none);
  const Choice blockFirsts = chooseFirsts(keys, count, voxelShift, none);

  Runs runs{ Topology(layout), { kSpace, voxelFirsts.count + 1 }, sorted.payloads, voxelFirsts };
  runs.topology.voxels = voxelFirsts.count;
  runs.topology.keys = { kSpace, blockFirsts.count };
  runs.topology.starts = { kSpace, blockFirsts.count + 1 };
  const Storage<std::uint16_t> voxelBits(kSpace, voxelFirsts.count);
  const ChoiceView voxels = voxelFirsts.view();
  const ChoiceView blocks = blockFirsts.view();
  const Index voxelCount = voxelFirsts.count;
  const Index blockCount = blockFirsts.count;
  std::uint32_t* firsts = runs.firsts.data();
  std::uint16_t* bits = voxelBits.data();
  Key* blockKeys = runs.topology.keys.data();
  Index* starts = runs.topology.starts.data();
  forEach(count, kLightGrain,
    [=] VKERN_LOOP_BODY(Index point)
    {
      const SortKey key = keys[point];
      const bool beginsVoxel = voxels.has(point);
      const bool beginsBlock = blocks.has(point);
      const Index place = voxels.countBefore(point);
      const Index block = blocks.countBefore(point);
      if (beginsVoxel)
      {
        firsts[place] = point;
        bits[place] = key & ((1 << voxelShift) - 1);
      }
      if (beginsBlock)
      {
        blockKeys[block] = key >> voxelShift;
        starts[block] = place;
      }
    });
  forEach(1, 1,
    [=] VKERN_LOOP_BODY(Index)
    {
      firsts[voxelCount] =
        partitionPoint(0, count, [&](Index point) { return keys[point] != none; });
      starts[blockCount] = voxelCount;
    });
  const bool takesSingleWords = layout.words() == 1 || voxelCount > 2 * blockCount * layout.words();
  runs.topology.masks =
    takesSingleWords ? masksOf<1>(runs.topology, bits) : masksOf<4>(runs.topology, bits);
  return runs;
}

inline Runs runsOf(const PointKeys& points)
{
  // On an H100 their many small steps take 0.4 ms, as long as sorting three million points.
  constexpr Index kFewestForShortcuts = kSpace == Space::Device ? 1 << 22 : 1 << 20;
  const int endBit = bitsFor(points.none);
  if (endBit <= 32)
  {
    KeyValuePairs<std::uint32_t> pairs = pairsOf<std::uint32_t>(points);
    pairs.sort(0, endBit);
    return runsOf<std::uint32_t>(pairs, points.layout, points.none);
  }
  const bool isLarge = points.count >= kFewestForShortcuts;
  const int unsortedBits = isLarge ? unsortedBitsOf(points) : 0;
  if (auto ranked = isLarge && endBit - unsortedBits > 32 ? rankBlocks(points) : std::nullopt)
  {
    const Index none = ranked->blockKeys.count() << points.layout.voxelShift();
    ranked->pairs.sort(0, bitsFor(none));
    Runs runs = runsOf<std::uint32_t>(ranked->pairs, points.layout, none);
    runs.topology.keys = ranked->blockKeys;
    return runs;
  }
  KeyValuePairs<std::uint64_t> pairs = pairsOf<std::uint64_t>(points);
  pairs.sort(unsortedBits, endBit);
  if (unsortedBits > 0)
  {
    settle(pairs, unsortedBits, endBit);
  }
  return runsOf<std::uint64_t>(pairs, points.layout, points.none);
}

/// Reads one component. Without `order`, its values are in the runs' order already.
template <class Number>
struct RunReader
{
  Combiner combiner;
  Column values;
  const std::uint32_t* order;

  VKERN_HOST_DEVICE Combined<Number> include(
    Combined<Number> all, std::uint32_t first, std::uint32_t end) const
  {
    for (std::uint32_t point = first; point < end; ++point)
    {
      all = combiner.both(all, combiner.one(values.read<Number>(order ? order[point] : point)));
    }
    return all;
  }
};

template <class Number>
void combineRuns(const Combiner& combiner, const Runs& runs, const Column& values,
  const std::uint32_t* order, const Column& result)
{
  // The stretches that lie within one voxel are combined first, or one thread would be left with
  // all points of a crowded voxel.
  constexpr std::uint32_t kStretch = 128;
  const Index voxels = runs.topology.voxels;
  const std::uint32_t* firsts = runs.firsts.data();
  const Storage<Combined<Number>> partial(kSpace, runs.payloads.count() / kStretch);
  Combined<Number>* stretches = partial.data();
  const ChoiceView beginnings = runs.beginnings.view();
  const RunReader<Number> reader{ combiner, values, order };
  forEach(partial.count(), kLightGrain / kStretch,
    [=] VKERN_LOOP_BODY(Index stretch)
    {
      const std::uint32_t first = stretch * kStretch;
      if (beginnings.countThrough(first) == beginnings.countThrough(first + kStretch - 1))
      {
        stretches[stretch] = reader.include({}, first, first + kStretch);
      }
    });
  forEach(voxels, kLightGrain / 8,
    [=] VKERN_LOOP_BODY(Index voxel)
    {
      const std::uint32_t end = firsts[voxel + 1];
      std::uint32_t next = firsts[voxel];
      Combined<Number> all;
      if (const std::uint32_t aligned = (next + kStretch - 1) / kStretch * kStretch;
        aligned + kStretch <= end)
      {
        all = reader.include(all, next, aligned);
        for (next = aligned; next + kStretch <= end; next += kStretch)
        {
          all = reader.combiner.both(all, stretches[next / kStretch]);
        }
      }
      reader.combiner.store(reader.include(all, next, end), result, voxel);
    });
}

inline Channel countsOf(const Runs& runs, const std::string& name)
{
  constexpr ScalarType kType = ScalarType::Int32;
  Channel channel =
    Channel::allocate({ name, kType, 1, tupleOf(0, kType, 1) }, kSpace, runs.topology.voxels);
  auto* counts = reinterpret_cast<std::uint32_t*>(channel.values.data());
  const std::uint32_t* firsts = runs.firsts.data();
  forEach(runs.topology.voxels, kLightGrain,
    [=] VKERN_LOOP_BODY(Index voxel) { counts[voxel] = firsts[voxel + 1] - firsts[voxel]; });
  return channel;
}

} // namespace VKERN_LOOP_NAMESPACE

template <Space In>
BlockMap MapKernels<In>::bin(const Points& points, const std::vector<Attribute>& attributes,
  Operation operation, const BlockLayout& layout, const std::string& countName)
{
  // A lone value of 32 bits travels through the sort, which saves fetching it from all over memory.
  const bool isCarried = attributes.size() == 1 &&
    shapeOf(attributes[0].values).tupleBytes() == 4 && attributes[0].values.size() == 1;
  const Column carried = isCarried ? Column(attributes[0].values[0]) : Column();
  const Storage<int> stray = loweredFlag();
  const Runs runs = runsOf({ Locator(points), layout, points.count(),
    product(layout.blocks.size) << layout.voxelShift(), carried, stray.data() });
  if (!points.areClipped && stray.fetch(0) != 0)
  {
    throw InputError("A point lies outside the domain of the sparse grid.");
  }

  BlockMap map{ runs.topology };
  for (const Attribute& attribute : attributes)
  {
    const Components results =
      map.channels.emplace_back(Channel::allocate(attribute.format, In, runs.topology.voxels))
        .views();
    withCombiner(attribute.format, operation, isFloating(attribute.values[0].type),
      [&](const Combiner& combiner, auto zero)
      {
        for (std::size_t component = 0; component < results.size(); ++component)
        {
          Column values(attribute.values[component]);
          values.data = isCarried ? runs.payloads.data() : values.data;
          values.stride = isCarried ? 1 : values.stride;
          combineRuns<decltype(zero)>(combiner, runs, values,
            isCarried ? nullptr : runs.payloads.data(), Column(results[component]));
        }
      });
  }
  if (!countName.empty())
  {
    map.channels.push_back(countsOf(runs, countName));
  }
  return map;
}

} // namespace vkern::sparse
