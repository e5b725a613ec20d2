// Defines the kernels that make a map from one or two others.
#pragma once

#include "sparse/Combining.h"
#include "sparse/MapKernels.h"

namespace vkern::sparse
{
inline namespace VKERN_LOOP_NAMESPACE
{

/// Returns the distinct keys that `keyOf` gives for `count` items, sorted. `keyOf` may give kAbsent
/// for none.
template <class KeyOf>
Storage<Key> distinctKeys(const BlockLayout& layout, Index count, KeyOf keyOf)
{
  if (count > kMaxPoints)
  {
    throw InputError("A sparse grid has too many blocks for this. Choose a larger BlockSize.");
  }
  const Key none = product(layout.blocks.size);
  KeyValuePairs<std::uint64_t> pairs(count);
  forEach(count, kLightGrain / 8,
    [=, keys = pairs.keys.data(), unused = pairs.payloads.data()] VKERN_LOOP_BODY(Index item)
    {
      const Key key = keyOf(item);
      keys[item] = key == kAbsent ? none : key;
      unused[item] = 0;
    });
  pairs.sort(0, bitsFor(none));
  const auto* sorted = reinterpret_cast<const Key*>(pairs.keys.data());
  const Choice firsts = choose(count, [=] VKERN_LOOP_BODY(Index item) -> bool
    { return sorted[item] != none && (item == 0 || sorted[item] != sorted[item - 1]); });
  Storage<Key> distinct(kSpace, firsts.count);
  forEach(count, kLightGrain,
    [=, chosen = firsts.view(), keys = distinct.data()] VKERN_LOOP_BODY(Index item)
    {
      if (chosen.has(item))
      {
        keys[chosen.countBefore(item)] = sorted[item];
      }
    });
  return distinct;
}

/// Returns the key in `layout` of the block with that corner, or kAbsent.
VKERN_HOST_DEVICE inline Key keyIn(const BlockLayout& layout, const Index3& corner)
{
  return holds(layout.blocks, layout.blockOf(corner)) ? layout.keyOf(corner) : kAbsent;
}

template <class Number>
void combinePlaced(const Combiner& combiner, Index voxels, const Column& first,
  const Index* firstPlaces, const Column& second, const Index* secondPlaces,
  const Column& background, const Column& result)
{
  forEach(voxels, kLightGrain / 4,
    [=] VKERN_LOOP_BODY(Index voxel)
    {
      const Index inFirst = firstPlaces ? firstPlaces[voxel] : kAbsent;
      const Index inSecond = secondPlaces ? secondPlaces[voxel] : kAbsent;
      if (inFirst != kAbsent && inSecond != kAbsent)
      {
        combiner.store(combiner.both(combiner.one(first.read<Number>(inFirst)),
                         combiner.one(second.read<Number>(inSecond))),
          result, voxel);
        return;
      }
      const Column only = inFirst != kAbsent ? first : inSecond != kAbsent ? second : background;
      const Index place = inFirst != kAbsent ? inFirst : std::max<Index>(inSecond, 0);
      if (only.type == result.type)
      {
        result.copy(voxel, only, place);
        return;
      }
      combiner.store(Combined<Number>{ only.read<Number>(place), 1 }, result, voxel);
    });
}

} // namespace VKERN_LOOP_NAMESPACE

template <Space In>
Topology MapKernels<In>::compact(
  const BlockLayout& layout, Index candidates, const Key* keys, const MaskWord* masks)
{
  const int words = layout.words();
  const Storage<Index> blockCounts(In, candidates + 1);
  const Storage<Index> voxelCounts(In, candidates + 1);
  Index* blocksBefore = blockCounts.data();
  Index* voxelsBefore = voxelCounts.data();
  forEach(candidates + 1, kLightGrain / words,
    [=] VKERN_LOOP_BODY(Index block)
    {
      int count = 0;
      for (int word = 0; word < words && block < candidates; ++word)
      {
        count += countBits(masks[block * words + word]);
      }
      blocksBefore[block] = count > 0;
      voxelsBefore[block] = count;
    });
  exclusiveScan(voxelsBefore, candidates + 1);
  const Index blocks = sumUp(blockCounts);

  Topology kept(layout);
  kept.voxels = voxelCounts.fetch(candidates);
  kept.keys = { In, blocks };
  kept.masks = { In, blocks * words };
  kept.starts = { In, blocks + 1 };
  Key* keptKeys = kept.keys.data();
  MaskWord* keptMasks = kept.masks.data();
  Index* starts = kept.starts.data();
  forEach(candidates + 1, kLightGrain / words,
    [=] VKERN_LOOP_BODY(Index block)
    {
      const Index to = blocksBefore[block];
      if (block == candidates)
      {
        starts[to] = voxelsBefore[block];
      }
      else if (blocksBefore[block + 1] > to)
      {
        starts[to] = voxelsBefore[block];
        keptKeys[to] = keys ? keys[block] : block;
        for (int word = 0; word < words; ++word)
        {
          keptMasks[to * words + word] = masks[block * words + word];
        }
      }
    });
  return kept;
}

template <Space In>
Topology MapKernels<In>::overlaid(
  const Topology& first, const Topology& second, Overlay overlay, const Box& domain)
{
  const BlockLayout layout(domain, first.layout.side());
  const TopologyView a = first.view();
  const TopologyView b = second.view();
  const Storage<Key> candidates = distinctKeys(layout,
    a.blocks + (overlay == Overlay::Union ? b.blocks : 0), [=] VKERN_LOOP_BODY(Index item) -> Key
    { return keyIn(layout, item < a.blocks ? a.cornerOf(item) : b.cornerOf(item - a.blocks)); });
  const Storage<MaskWord> all(In, candidates.count() * layout.words());
  const Key* keys = candidates.data();
  MaskWord* masks = all.data();
  forEach(candidates.count(), kHeavyGrain,
    [=] VKERN_LOOP_BODY(Index block)
    {
      const Index3 corner = layout.cornerOf(keys[block]);
      const Index inA = a.findBlock(corner);
      const Index inB = b.findBlock(corner);
      for (int word = 0; word < layout.words(); ++word)
      {
        const MaskWord own = a.maskOf(inA, word);
        const MaskWord other = b.maskOf(inB, word);
        const MaskWord bits = overlay == Overlay::Union
          ? own | other
          : own & (overlay == Overlay::Intersection ? other : ~other);
        masks[block * layout.words() + word] =
          bits == 0 ? 0 : bits & layout.bitsIn(layout.domain, corner, word);
      }
    });
  return compact(layout, candidates.count(), keys, masks);
}

template <Space In>
Topology MapKernels<In>::unblanked(const Topology& topology, const Blanks& blanks)
{
  const TopologyView from = topology.view();
  const Storage<MaskWord> all(In, topology.masks.count());
  MaskWord* masks = all.data();
  forEach(from.blocks, kHeavyGrain / 4,
    [=] VKERN_LOOP_BODY(Index block)
    {
      const BlockLayout& layout = from.layout;
      const Index3 corner = minus(from.cornerOf(block), layout.domain.origin);
      for (int word = 0; word < layout.words(); ++word)
      {
        MaskWord kept = 0;
        forEachBit(from.maskOf(block, word),
          [&](int bit)
          {
            const Index3 voxel = plus(corner, layout.stepTo(word * kWordBits + bit));
            kept |=
              MaskWord{ (blanks.flags[flatten(voxel, layout.domain.size)] & blanks.bits) == 0 }
              << bit;
          });
        masks[block * layout.words() + word] = kept;
      }
    });
  return compact(from.layout, from.blocks, from.keys, masks);
}

template <Space In>
Storage<Index> MapKernels<In>::placesIn(const Topology& from, const Topology& of)
{
  Storage<Index> found(In, of.voxels);
  const TopologyView source = from.view();
  const TopologyView wanted = of.view();
  Index* places = found.data();
  forEach(wanted.blocks, kHeavyGrain / 4,
    [=] VKERN_LOOP_BODY(Index block)
    {
      const Index match = source.findBlock(wanted.cornerOf(block));
      Index next = wanted.starts[block];
      Index start = match == kAbsent ? 0 : source.starts[match];
      for (int word = 0; word < wanted.layout.words(); ++word)
      {
        const MaskWord present = source.maskOf(match, word);
        forEachBit(wanted.maskOf(block, word),
          [&](int bit)
          {
            places[next++] = present >> bit & 1 ? start + countBitsBelow(present, bit) : kAbsent;
          });
        start += countBits(present);
      }
    });
  return found;
}

template <Space In>
Channel MapKernels<In>::combine(const Format& format, Index voxels, const Placed& first,
  const Placed& second, Operation operation)
{
  Channel result = Channel::allocate(format, In, voxels);
  const Channel background{ format, { In, format.background } };
  const auto columnOf = [](const Channel* channel, int component)
  { return channel ? Column(channel->views()[component]) : Column(); };
  const auto isFloat = [](const Channel* channel)
  { return channel && isFloating(channel->format.type); };
  withCombiner(format, operation, isFloat(first.channel) || isFloat(second.channel),
    [&](const Combiner& combiner, auto zero)
    {
      for (int component = 0; component < format.components; ++component)
      {
        combinePlaced<decltype(zero)>(combiner, voxels, columnOf(first.channel, component),
          first.channel ? first.places : nullptr, columnOf(second.channel, component),
          second.channel ? second.places : nullptr, columnOf(&background, component),
          columnOf(&result, component));
      }
    });
  return result;
}

template <Space In>
Storage<Index3> MapKernels<In>::voxelsOf(const Topology& topology, const Index3& offset)
{
  Storage<Index3> positions(In, topology.voxels);
  const TopologyView active = topology.view();
  Index3* voxels = positions.data();
  forEach(active.blocks, kHeavyGrain / 4,
    [=] VKERN_LOOP_BODY(Index block)
    {
      active.forEachVoxel(
        block, [&](const Index3& voxel, Index place) { voxels[place] = plus(voxel, offset); });
    });
  return positions;
}

} // namespace vkern::sparse
