// A topology tells which voxels of a lattice are active, and where their values lie.
//
//   keys    | 3      | 4      | 17     |      the blocks with an active voxel, sorted
//   masks   | 0110.. | 1111.. | 0001.. |      a bit for each voxel of each of them
//   starts  | 0      | 2      | 6      | 7    how many active voxels lie in the blocks before
//   values  | a b    | c d e f| g      |      of each array: just the active voxels', in that order
#pragma once

#include "core/BitCount.h"
#include "exec/Storage.h"
#include "sparse/BlockLayout.h"

namespace vkern::sparse
{

inline constexpr Index kAbsent = -1;

/// Returns the first index from `first` on that is not `isBefore`, or `end`. Device code cannot
/// call std::partition_point.
template <class IsBefore>
VKERN_HOST_DEVICE Index partitionPoint(Index first, Index end, IsBefore isBefore)
{
  while (first < end)
  {
    const Index middle = first + (end - first) / 2;
    const bool isLeft = isBefore(middle);
    first = isLeft ? middle + 1 : first;
    end = isLeft ? end : middle;
  }
  return first;
}

/// Reads a topology from host or device code, wherever the topology lies. A "place" counts the
/// active voxels.
struct TopologyView
{
  BlockLayout layout;
  Index blocks = 0;
  const Key* keys = nullptr;
  const MaskWord* masks = nullptr;
  const Index* starts = nullptr;

  VKERN_HOST_DEVICE Index firstBlockFrom(Key key) const
  {
    return partitionPoint(0, blocks, [&](Index block) { return keys[block] < key; });
  }

  /// Returns the block that holds `voxel`, or kAbsent. The voxel may lie anywhere.
  VKERN_HOST_DEVICE Index findBlock(const Index3& voxel) const
  {
    if (!holds(layout.blocks, layout.blockOf(voxel)))
    {
      return kAbsent;
    }
    const Key key = layout.keyOf(voxel);
    const Index block = firstBlockFrom(key);
    return block < blocks && keys[block] == key ? block : kAbsent;
  }

  VKERN_HOST_DEVICE Index3 cornerOf(Index block) const { return layout.cornerOf(keys[block]); }

  /// Returns one word of a block's mask, or zero for an absent block.
  VKERN_HOST_DEVICE MaskWord maskOf(Index block, int word) const
  {
    return block == kAbsent ? 0 : masks[(block << layout.wordShift()) + word];
  }

  /// Returns the place of the first active voxel from that word on.
  VKERN_HOST_DEVICE Index startOf(Index block, int word) const
  {
    Index place = starts[block];
    for (int before = 0; before < word; ++before)
    {
      place += countBits(maskOf(block, before));
    }
    return place;
  }

  VKERN_HOST_DEVICE Index placeOf(Index block, int bit) const
  {
    const MaskWord mask = maskOf(block, bit / kWordBits);
    return mask >> bit % kWordBits & 1
      ? startOf(block, bit / kWordBits) + countBitsBelow(mask, bit % kWordBits)
      : kAbsent;
  }

  /// Returns the place of `voxel`, or kAbsent. The voxel may lie anywhere.
  VKERN_HOST_DEVICE Index placeOf(const Index3& voxel) const
  {
    return placeOf(findBlock(voxel), layout.bitOf(voxel));
  }

  /// Calls `visit` with the position and the place of each active voxel of a block.
  template <class Visit>
  VKERN_HOST_DEVICE void forEachVoxel(Index block, Visit visit) const
  {
    const Index3 corner = cornerOf(block);
    Index place = starts[block];
    for (int word = 0; word < layout.words(); ++word)
    {
      forEachBit(maskOf(block, word),
        [&](int bit) { visit(plus(corner, layout.stepTo(word * kWordBits + bit)), place++); });
    }
  }
};

/// Names consecutive blocks of a topology, or consecutive places.
struct Span
{
  Index first = 0;
  Index end = 0;

  VKERN_HOST_DEVICE Index count() const { return end - first; }

  /// Returns the span as a box of a one-dimensional array.
  Box box() const { return { { first, 0, 0 }, { count(), 1, 1 } }; }
};

/// A topology never changes once it is made, and its copies share their memory.
struct Topology
{
  /// Makes a topology without blocks.
  explicit Topology(const BlockLayout& blockLayout = {}, Space space = Space::Host);

  /// Makes a topology from untrusted keys and masks on the host. Throws InputError unless the keys
  /// rise, and each block has active voxels, all of them in the domain.
  static Topology checked(
    const BlockLayout& layout, const Storage<Key>& keys, const Storage<MaskWord>& masks);

  BlockLayout layout;
  Storage<Key> keys;
  Storage<MaskWord> masks;
  Storage<Index> starts;
  Index voxels = 0;

  Index blocks() const { return keys.count(); }
  Space space() const { return starts.space(); }
  Index bytes() const { return keys.bytes() + masks.bytes() + starts.bytes(); }
  bool isCopyOf(const Topology& other) const { return starts.data() == other.starts.data(); }

  TopologyView view() const
  {
    return { layout, blocks(), keys.data(), masks.data(), starts.data() };
  }
  Topology in(Space other) const;

  // The rest is for a topology on the host.

  Span placesOf(const Span& run) const
  {
    return { starts.data()[run.first], starts.data()[run.end] };
  }

  /// Returns the blocks that `box` touches, in as few runs as hold no others.
  std::vector<Span> runsIn(const Box& box) const;

  /// Returns all blocks, in runs of at most about `work` active voxels and mask words together.
  std::vector<Span> runsOf(Index work) const;

  /// Returns a view of just the blocks of `run`, which the stage's kernels can read. Their places
  /// stay the same.
  TopologyView stageRun(const Span& run, Stage& stage) const;
};

} // namespace vkern::sparse
