// Packs records of varying length on the GPU, without any warp waiting for another. Each warp
// concatenates the records of its group. It writes patches to a GroupHeap, and a stream to its own
// part of a workspace, from which pack() then copies the groups in order.
#pragma once

#include "zfp/block/WarpStream.cuh"
#include "zfp/codec/Codec.h"

#include <cub/warp/warp_scan.cuh>

VKERN_TARGET_BEGIN

inline constexpr unsigned kWholeWarp = ~0U;

/// Returns the sum of `value` over the lanes before the calling one, and sets `total` to the sum
/// over all lanes. The whole warp must call this.
VKERN_INLINE unsigned exclusiveScan(unsigned value, unsigned& total)
{
  using Scan = cub::WarpScan<unsigned>;
  Scan::TempStorage unused; // a whole warp scans by shuffles
  unsigned before = 0;
  Scan(unused).ExclusiveSum(value, before, total);
  return before;
}

/// Assigns each group its start in a Records buffer, in the order in which the warps ask.
class GroupHeap
{
public:
  /// Queues a reset of the heap's length to zero.
  GroupHeap(const zfp::Records& records, Index blocks, gpu::Stream queue)
    : starts_(records.starts)
    , end_(starts_ + ceilDiv(blocks, kWarpSize))
  {
    gpu::clear(end_, sizeof(*end_), queue);
  }

  /// Reserves `length` bytes for `group`, and returns their start. The whole warp must call
  /// this.
  VKERN_INLINE std::uint64_t take(Index group, unsigned length) const
  {
    unsigned long long start = 0;
    if (threadIdx.x == 0)
    {
      start = length > 0 ? atomicAdd(reinterpret_cast<unsigned long long*>(end_), length) : 0;
      starts_[group] = start;
    }
    return __shfl_sync(kWholeWarp, start, 0);
  }

private:
  std::uint64_t* starts_;
  std::uint64_t* end_;
};

/// Shifts each thread's slot to bit `start` of `group`, and writes its words 1 to `count - 1`.
/// `Team` threads write each slot together, so that long slots fill whole memory sectors.
template <int Team>
VKERN_INLINE void storeLaterWords(const Word* slots, unsigned start, int count, Word* group)
{
  constexpr int kAtOnce = Team > 1 ? 3 : 1;
  const int member = threadIdx.x % Team;
  VKERN_ROLLED
  for (int owner = threadIdx.x - member, turn = 0; turn < Team; ++turn, ++owner)
  {
    const auto ofOwner = [&](auto value)
    { return Team > 1 ? __shfl_sync(kWholeWarp, value, owner) : value; };
    const unsigned first = ofOwner(start);
    const Word* before = slots + owner + member * kSlotPitch;
    Word* to = group + (first / kBitsIn<Word> + 1 + member);
    VKERN_ROLLED
    for (int left = ofOwner(count) - 1 - member; left > 0; left -= kAtOnce * Team)
    {
      VKERN_UNROLL
      for (int word = 0; word < kAtOnce * Team; word += Team)
      {
        if (word < left)
        {
          to[word] = funnelLeft(before[word * kSlotPitch], before[(word + 1) * kSlotPitch], first);
        }
      }
      before += kAtOnce * Team * kSlotPitch;
      to += kAtOnce * Team;
    }
  }
}

/// Concatenates the threads' slots, and pads the last word with zeros. `placeFor(total)` returns
/// the destination for that many bits. The whole warp must call this, and a thread without a block
/// passes a length of zero.
template <int Team, class PlaceFor>
VKERN_INLINE void joinSlots(const Word* slots, unsigned length, PlaceFor placeFor)
{
  const Word* slot = slots + threadIdx.x;
  unsigned total = 0;
  const unsigned start = exclusiveScan(length, total);
  Word* group = placeFor(total);
  const unsigned shift = start % kBitsIn<Word>;
  const int wholeWords = (shift + length) / kBitsIn<Word>; // the words that this thread completes
  const Word beforeTail = wholeWords > 0 ? slot[(wholeWords - 1) * kSlotPitch] : 0;
  const Word tail = length == 0 ? 0
                                : funnelLeft(beforeTail, slot[wholeWords * kSlotPitch], shift) &
      lowMask<Word>((shift + length) % kBitsIn<Word>);

  // A thread's tail is its bits in the word that it does not complete. A word begins with all the
  // tails since the last thread that completed a word. Tails never overlap, so their union is a
  // difference of two running sums.
  unsigned allTails = 0;
  const Word tailsBefore = exclusiveScan(tail, allTails);
  const unsigned finishers = __ballot_sync(kWholeWarp, wholeWords > 0);
  const auto tailsBeforeLastOf = [&](unsigned lanes)
  { return __shfl_sync(kWholeWarp, tailsBefore, bitWidth(lanes | 1) - 1); };
  const Word carried = tailsBefore - tailsBeforeLastOf(finishers & lowMask<unsigned>(threadIdx.x));
  const Word last = allTails - tailsBeforeLastOf(finishers);

  if (wholeWords > 0)
  {
    group[start / kBitsIn<Word>] = *slot << shift | carried;
  }
  __syncwarp();
  if (__any_sync(kWholeWarp, wholeWords > 1))
  {
    storeLaterWords<Team>(slots, start, wholeWords, group);
  }
  __syncwarp();
  if (threadIdx.x == 0 && total % kBitsIn<Word> != 0)
  {
    group[total / kBitsIn<Word>] = last;
  }
}

/// Concatenates the groups into `stream`, and turns `stream.starts` into their offsets. On entry,
/// `workspace` begins with the groups, `groupWords` words apart, and `stream.starts` holds their
/// lengths followed by a zero.
void pack(
  void* workspace, Index groups, int groupWords, const zfp::Records& stream, gpu::Stream queue);

VKERN_TARGET_END
