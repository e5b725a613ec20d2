// Sorts points stably by voxel. A radix sort costs a pass for each byte of its keys, and those of a
// large domain have up to eight. Two shortcuts save passes, and neither changes the order.
#pragma once

#include "core/Error.h"
#include "exec/Loops.h"
#include "sparse/Locator.h"

#include <optional>

namespace vkern::sparse
{
inline namespace VKERN_LOOP_NAMESPACE
{

/// A point's sort key is its block's key and then its bit. Points that are left out get `none`, the
/// largest.
struct PointKeys
{
  Locator locator;
  BlockLayout layout;
  Index count;
  Index none;
  Column carried; // if given, its 32 bits are a point's payload, and else the point's number is
  int* stray;     // raised by a point outside the domain

  VKERN_LOOP_BODY Index keyOf(Index point) const
  {
    Index3 voxel;
    if (!locator.locate(point, voxel))
    {
      return none;
    }
    if (!holds(layout.domain, voxel))
    {
      raise(stray);
      return none;
    }
    return layout.keyOf(voxel) << layout.voxelShift() | layout.bitOf(voxel);
  }

  VKERN_LOOP_BODY std::uint32_t payloadOf(Index point) const
  {
    return carried.data ? carried.at<std::uint32_t>(point) : static_cast<std::uint32_t>(point);
  }
};

VKERN_HOST_DEVICE inline std::uint64_t scrambled(std::uint64_t number)
{
  number *= 0x9e3779b97f4a7c15;
  return (number ^ number >> 32) * 0xd6e8feb86659fd93;
}

template <class SortKey>
KeyValuePairs<SortKey> pairsOf(const PointKeys& points)
{
  KeyValuePairs<SortKey> pairs(points.count);
  SortKey* keys = pairs.keys.data();
  std::uint32_t* payloads = pairs.payloads.data();
  forEach(points.count, kLightGrain / 4,
    [=] VKERN_LOOP_BODY(Index point)
    {
      const std::uint32_t payload = points.payloadOf(point);
      keys[point] = points.keyOf(point);
      payloads[point] = payload;
    });
  return pairs;
}

// Scattered points: the top bytes of their keys already tell nearly all apart.

/// Returns how many low bits can stay unsorted, so that a point has only a few others that agree
/// with it in the rest. The number is estimated from the pairs that agree in a sample.
inline int unsortedBitsOf(const PointKeys& points)
{
  constexpr Index kSample = 1 << 14;
  constexpr double kMaxCompanions = 12;
  KeyValuePairs<std::uint64_t> sample(kSample);
  std::uint64_t* keys = sample.keys.data();
  std::uint32_t* unused = sample.payloads.data();
  forEach(kSample, kSample,
    [=] VKERN_LOOP_BODY(Index item)
    {
      keys[item] = points.keyOf((scrambled(item) >> 32) * points.count >> 32);
      unused[item] = 0;
    });
  sample.sort(0, bitsFor(points.none));
  const Storage<std::uint64_t> fetched = sample.keys.in(Space::Host);
  const std::uint64_t* sorted = fetched.data();
  // Settling costs about a pass, so it must save two.
  for (int bits = bitsFor(points.none) - 16; bits > 8; bits -= 8)
  {
    Index pairs = 0;
    for (Index item = 1, agreeing = 0; item < kSample; ++item)
    {
      agreeing = (sorted[item] ^ sorted[item - 1]) >> bits == 0 ? agreeing + 1 : 0;
      pairs += agreeing;
    }
    if (static_cast<double>(2 * pairs * points.count) <= kMaxCompanions * kSample * kSample)
    {
      return bits;
    }
  }
  return 0;
}

/// Finishes a sort that left the low `bits` out: each pair finds its place among those next to it
/// that agree in the rest. If the sample has missed a crowd, everything is sorted after all.
inline void settle(KeyValuePairs<std::uint64_t>& pairs, int bits, int endBit)
{
  constexpr int kFarthest = 1 << 12;
  const Index count = pairs.keys.count();
  const KeyValuePairs<std::uint64_t> settled(count);
  const Storage<int> crowded = loweredFlag();
  int* crowd = crowded.data();
  const std::uint64_t* keys = pairs.keys.data();
  const std::uint32_t* payloads = pairs.payloads.data();
  std::uint64_t* settledKeys = settled.keys.data();
  std::uint32_t* settledPayloads = settled.payloads.data();
  forEach(count, kLightGrain / 4,
    [=] VKERN_LOOP_BODY(Index pair)
    {
      const std::uint64_t* own = keys + pair;
      const std::uint64_t key = *own;
      const std::uint32_t payload = payloads[pair];
      const std::uint64_t lowest = key >> bits << bits;
      const std::uint64_t next = lowest + (std::uint64_t{ 1 } << bits);
      const int behind = static_cast<int>(std::min(pair, Index{ kFarthest }));
      const int ahead = static_cast<int>(std::min(count - 1 - pair, Index{ kFarthest }));
      int moved = 0;
      int step = 1;
      for (; step <= behind && own[-step] >= lowest; ++step)
      {
        moved -= own[-step] > key;
      }
      if (step > kFarthest)
      {
        raise(crowd);
        return;
      }
      for (step = 1; step <= ahead && own[step] < next; ++step)
      {
        moved += own[step] < key;
      }
      settledKeys[pair + moved] = key;
      settledPayloads[pair + moved] = payload;
    });
  crowded.fetch(0) != 0 ? pairs.sort(0, endBit) : void(pairs = settled);
}

// Clustered points: they lie in few blocks, whose ranks make short keys.

struct RankedPairs
{
  KeyValuePairs<std::uint32_t> pairs; // not yet sorted
  Storage<Key> blockKeys;
};

/// Each point's key becomes its block's slot in a hash table, and then its bit. Tells whether the
/// blocks fit. It goes in growing batches, and so finds out early if they do not.
inline bool hashBlocks(
  const PointKeys& points, const Storage<Key>& table, KeyValuePairs<std::uint32_t>& pairs)
{
  constexpr int kMaxProbes = 64;
  const int slotBits = bitsFor(table.count() - 1);
  const Storage<int> overflow = loweredFlag();
  int* isFull = overflow.data();
  Key* slots = table.data();
  std::uint32_t* keys = pairs.keys.data();
  std::uint32_t* payloads = pairs.payloads.data();
  forEach(table.count(), kLightGrain, [=] VKERN_LOOP_BODY(Index slot) { slots[slot] = kAbsent; });
  for (Index first = 0, end = 0; end < points.count; first = end)
  {
    end = std::min(2 * first + table.count(), points.count);
    forEach(end - first, kLightGrain / 8,
      [=] VKERN_LOOP_BODY(Index item)
      {
        const std::uint32_t payload = points.payloadOf(first + item);
        const Index key = points.keyOf(first + item);
        const int shift = points.layout.voxelShift();
        std::uint32_t slot = scrambled(key >> shift) >> (64 - slotBits);
        for (int probe = 0; !claim(slots + slot, kAbsent, key >> shift); ++probe)
        {
          slot = (slot + 1) & ((1U << slotBits) - 1);
          if (probe == kMaxProbes)
          {
            raise(isFull);
            return;
          }
        }
        keys[first + item] = slot << shift | (key & ((1 << shift) - 1));
        payloads[first + item] = payload;
      });
    if (overflow.fetch(0) != 0)
    {
      return false;
    }
  }
  return true;
}

/// Replaces each block's key by its rank, or returns nothing if there are too many blocks. Points
/// that are left out get the rank after the last.
inline std::optional<RankedPairs> rankBlocks(const PointKeys& points)
{
  constexpr int kMaxSlotBits = 22; // such a table still lies mostly in an H100's cache
  const int shift = points.layout.voxelShift();
  const Storage<Key> table(
    kSpace, Index{ 1 } << std::min({ kMaxSlotBits, 31 - shift, bitsFor(points.count / 4) }));
  KeyValuePairs<std::uint32_t> pairs(points.count);
  if (!hashBlocks(points, table, pairs))
  {
    return std::nullopt;
  }

  const Key* slots = table.data();
  const Key none = points.none >> shift;
  const Choice used = choose(table.count(), [=] VKERN_LOOP_BODY(Index slot) -> bool
    { return slots[slot] != kAbsent && slots[slot] != none; });
  const Index blockCount = used.count;
  const ChoiceView chosen = used.view();
  const Storage<std::uint32_t> slotRanks(kSpace, table.count());
  std::uint32_t* ranks = slotRanks.data();
  KeyValuePairs<std::uint64_t> blocks(blockCount);
  std::uint64_t* foundKeys = blocks.keys.data();
  std::uint32_t* foundSlots = blocks.payloads.data();
  forEach(table.count(), kLightGrain,
    [=] VKERN_LOOP_BODY(Index slot)
    {
      ranks[slot] = blockCount;
      if (chosen.has(slot))
      {
        foundKeys[chosen.countBefore(slot)] = slots[slot];
        foundSlots[chosen.countBefore(slot)] = slot;
      }
    });
  blocks.sort(0, bitsFor(none));

  RankedPairs ranked{ pairs, { kSpace, blockCount } };
  const std::uint64_t* sortedKeys = blocks.keys.data();
  const std::uint32_t* sortedSlots = blocks.payloads.data();
  Key* blockKeys = ranked.blockKeys.data();
  forEach(blockCount, kLightGrain,
    [=] VKERN_LOOP_BODY(Index rank)
    {
      blockKeys[rank] = sortedKeys[rank];
      ranks[sortedSlots[rank]] = rank;
    });
  std::uint32_t* keys = pairs.keys.data();
  forEach(points.count, kLightGrain, [=] VKERN_LOOP_BODY(Index point)
    { keys[point] = ranks[keys[point] >> shift] << shift | (keys[point] & ((1U << shift) - 1)); });
  return ranked;
}

} // namespace VKERN_LOOP_NAMESPACE
} // namespace vkern::sparse
