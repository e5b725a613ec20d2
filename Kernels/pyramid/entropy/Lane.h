// Locates one lane of a chunk for the entropy coder.
#pragma once

#include "pyramid/entropy/BitStream.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

/// Returns how many lanes of the group with this number have a stream.
template <class Real>
VKERN_INLINE int lanesIn(const Chunk<Real>& chunk, int group)
{
  return group == chunk.job.groupCount - 1
    ? (chunk.space.halvesSteps ? kLanes : 0)
    : Group::numbered(chunk.job.geometry, chunk.size, group).lanes();
}

template <class Real>
struct Lane
{
  using Symbol = typename Symbols<Real>::Type;

  /// The type in which residuals are worked on.
  using Int = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

  VKERN_INLINE Lane(const Chunk<Real>& chunk, int groupNumber, int number)
    : chunk(chunk)
    , number(number)
    , isOfHalvings(groupNumber == chunk.job.groupCount - 1)
    , group(Group::numbered(chunk.job.geometry, chunk.size, isOfHalvings ? 0 : groupNumber))
    , slots(isOfHalvings ? LaneSlots(blocks()) : LaneSlots(group, number))
    , symbols(&chunk.space.group(groupNumber).symbols[0][number])
    , entry(chunk.space.group(groupNumber).lanes[number])
  {
  }

  VKERN_INLINE bool hasStream() const
  {
    return isOfHalvings ? chunk.space.halvesSteps : number < group.lanes();
  }

  /// Returns the first symbol of a run. The others follow at a stride of kLanes.
  VKERN_INLINE Symbol* symbolsOf(int run) const { return symbols + run * kRunLength * kLanes; }

  /// Returns where a slot lies in the job's values.
  VKERN_INLINE Index3 positionOf(int run, int slot) const
  {
    return chunk.inValues(group.positionOf(number, run * kRunLength + slot), group.level);
  }

  /// Calls `visit` with the symbol and the halvings of each of the lane's blocks, and with the
  /// halvings of the block one row before. A symbol is the difference between the two.
  template <class Visit>
  VKERN_INLINE void forEachHalving(Visit visit) const
  {
    const BlockGrid grid = blocks();
    std::uint8_t* halvings = chunk.space.halvings;
    for (int block = number; block < grid.count; block += kLanes)
    {
      visit(symbolsOf(kFirstRunOfX)[block - number], halvings[block],
        block < grid.pitch ? 0 : halvings[block - grid.pitch]);
    }
  }

  VKERN_INLINE BlockGrid blocks() const { return { chunk.job.geometry, chunk.size }; }

  const Chunk<Real>& chunk;
  int number;
  bool isOfHalvings;
  Group group;
  LaneSlots slots;
  Symbol* symbols;
  LaneEntry& entry;
};

} // namespace pyramid

VKERN_TARGET_END
