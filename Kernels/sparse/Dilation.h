// Grows a topology along one axis, a row of a block's mask at a time.
#pragma once

#include "sparse/Overlaying.h"

namespace vkern::sparse
{
inline namespace VKERN_LOOP_NAMESPACE
{

/// Holds a block and its two neighbours on an axis.
struct Neighbourhood
{
  const TopologyView& topology;
  int axis;
  Index blocks[3];

  /// Returns the row of voxels that starts at `bit`, in the block below (0), the middle one or the
  /// one above.
  VKERN_HOST_DEVICE MaskWord rowOf(int which, int bit) const
  {
    const Index block = which == 0 ? blocks[0] : which == 1 ? blocks[1] : blocks[2];
    return topology.maskOf(block, bit / kWordBits) >> bit % kWordBits & wholeRow();
  }

  VKERN_HOST_DEVICE MaskWord wholeRow() const
  {
    return (MaskWord{ 1 } << topology.layout.side()) - 1;
  }

  VKERN_HOST_DEVICE MaskWord dilatedRow(int bit, int below, int above) const
  {
    const int shift = topology.layout.shift;
    const int side = topology.layout.side();
    MaskWord row = 0;
    if (axis == 0)
    {
      const MaskWord line = rowOf(0, bit) | rowOf(1, bit) << side | rowOf(2, bit) << 2 * side;
      for (int from = side - above; from <= side + below; ++from)
      {
        row |= line >> from;
      }
      return row & wholeRow();
    }
    const int own = bit >> axis * shift & (side - 1);
    for (int from = side + own - above; from <= side + own + below; ++from)
    {
      row |= rowOf(from >> shift, bit + ((from & (side - 1)) - own) * (1 << axis * shift));
    }
    return row;
  }
};

VKERN_HOST_DEVICE inline Index3 movedOn(int axis, const Index3& voxel, Index distance)
{
  return plus(
    voxel, { axis == 0 ? distance : 0, axis == 1 ? distance : 0, axis == 2 ? distance : 0 });
}

} // namespace VKERN_LOOP_NAMESPACE

template <Space In>
Topology MapKernels<In>::dilate(const Topology& topology, int axis, int below, int above)
{
  const TopologyView from = topology.view();
  const int side = from.layout.side();
  const int firstStep = below > 0 ? -1 : 0;
  const int steps = 1 + (below > 0) + (above > 0);
  const Storage<Key> candidates = distinctKeys(from.layout, steps * from.blocks,
    [=] VKERN_LOOP_BODY(Index item) -> Key
    {
      return keyIn(
        from.layout, movedOn(axis, from.cornerOf(item / steps), (firstStep + item % steps) * side));
    });
  const Storage<MaskWord> grown(In, candidates.count() * from.layout.words());
  const Key* keys = candidates.data();
  MaskWord* masks = grown.data();
  forEach(candidates.count(), kHeavyGrain / 4,
    [=] VKERN_LOOP_BODY(Index block)
    {
      const BlockLayout& layout = from.layout;
      const Index3 corner = layout.cornerOf(keys[block]);
      const Neighbourhood around{ from, axis,
        { from.findBlock(movedOn(axis, corner, -side)), from.findBlock(corner),
          from.findBlock(movedOn(axis, corner, side)) } };
      for (int word = 0; word < layout.words(); ++word)
      {
        MaskWord bits = 0;
        for (int bit = 0; bit < kWordBits; bit += side)
        {
          bits |= around.dilatedRow(word * kWordBits + bit, below, above) << bit;
        }
        masks[block * layout.words() + word] =
          bits == 0 ? 0 : bits & layout.bitsIn(layout.domain, corner, word);
      }
    });
  return compact(from.layout, candidates.count(), keys, masks);
}

} // namespace vkern::sparse
