// Locates one lane of a chunk for the entropy coder.
#pragma once

#include "pyramid/entropy/BitStream.h"
#include "pyramid/format/SymbolPacket.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

template <class Real>
struct Lane
{
  using Symbol = typename Symbols<Real>::Type;
  using Int = typename Symbols<Real>::Int;

  VKERN_INLINE Lane(const Chunk<Real>& chunk, int groupNumber, int number)
    : chunk(chunk)
    , number(number)
    , isOfHalvings(groupNumber == chunk.job.groupCount - 1)
    , hasLabels(chunk.space.hasLabels)
    , group(Group::numbered(chunk.job.geometry, chunk.size, isOfHalvings ? 0 : groupNumber))
    , slots(isOfHalvings ? LaneSlots(blocks()) : LaneSlots(group, number))
    , space(chunk.space.group(groupNumber))
    , entry(space.lanes[number])
  {
  }

  VKERN_INLINE bool hasStream() const
  {
    return isOfHalvings ? chunk.space.halvesSteps : number < group.lanes();
  }

  /// Returns whether the decoder needs the lane for the box that its job shows.
  VKERN_INLINE bool isNeeded() const { return isOfHalvings || chunk.needs(group); }

  VKERN_INLINE Symbol& symbolAt(int run, int slot) const
  {
    return space.symbolAt(run * kRunLength + slot, number);
  }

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
      visit(symbolAt(kFirstRunOfX, block / kLanes), halvings[block],
        block < grid.pitch ? 0 : halvings[block - grid.pitch]);
    }
  }

  VKERN_INLINE BlockGrid blocks() const { return { chunk.job.geometry, chunk.size }; }

  const Chunk<Real>& chunk;
  int number;
  bool isOfHalvings;
  bool hasLabels;
  Group group;
  LaneSlots slots;
  GroupSpace<Real>& space;
  LaneEntry& entry;
};

/// The symbols of a run. The GPU holds them in registers, and the CPU leaves them in its cache.
template <class Real>
class RunSymbols
{
public:
  using Int = typename Lane<Real>::Int;

  VKERN_INLINE RunSymbols(const Lane<Real>& lane, int run)
    : first_(&lane.symbolAt(run, 0))
  {
  }

#ifdef __CUDACC__
  VKERN_INLINE void load()
  {
    VKERN_UNROLL
    for (int packet = 0; packet < kRunLength / 8; ++packet)
    {
      packets_[packet] = reinterpret_cast<const Packet*>(first_)[packet * kLanes];
    }
  }

  VKERN_INLINE Int get(int slot) const { return packets_[slot / 8].get(slot % 8); }

  /// Returns the sum and the largest of the magnitudes.
  VKERN_INLINE std::pair<Int, Int> magnitudes() const
  {
    Int sum = 0;
    Int largest = 0;
    VKERN_UNROLL
    for (int slot = 0; slot < kRunLength; slot += Packet::kIsNarrow ? 2 : 1)
    {
      if constexpr (Packet::kIsNarrow)
      {
        const unsigned pair = __vabs2(packets_[slot / 8].words[slot % 8 / 2]);
        sum = __dp2a_lo(pair, 0x0101U, static_cast<unsigned>(sum));
        largest = __vmaxu2(largest, pair);
      }
      else
      {
        sum += std::abs(get(slot));
        largest = larger(largest, std::abs(get(slot)));
      }
    }
    const auto halves = static_cast<unsigned>(largest);
    return { sum, Packet::kIsNarrow ? larger(halves & 0xffff, halves >> 16) : largest };
  }

  /// All slots must be set, in rising order.
  VKERN_INLINE void set(int slot, Int symbol)
  {
    packets_[0].set(slot % 8, symbol);
    if (slot % 8 == 7)
    {
      reinterpret_cast<Packet*>(first_)[slot / 8 * kLanes] = packets_[0];
    }
  }

private:
  using Packet = SymbolPacket<Real, 8>;

  Packet packets_[kRunLength / 8] = {};
#else
  VKERN_INLINE void load() {}
  VKERN_INLINE Int get(int slot) const { return first_[slot * kLanes]; }
  VKERN_INLINE void set(int slot, Int symbol) { first_[slot * kLanes] = symbol; }

private:
#endif

  typename Lane<Real>::Symbol* first_;
};

} // namespace pyramid

VKERN_TARGET_END
