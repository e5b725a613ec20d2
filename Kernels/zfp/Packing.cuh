// Packs blocks of varying length on the GPU, in two steps that never wait for another warp: each
// warp joins its group's blocks in a place of its own, then pack() joins the groups.
#pragma once

#include "zfp/Codec.h"
#include "zfp/WarpStream.cuh"

#include <cub/warp/warp_scan.cuh>

VKERN_TARGET_BEGIN

inline constexpr unsigned kWholeWarp = ~0U;

/// The sum over the lanes before the calling one, and in `total` over all. The whole warp calls it.
VKERN_INLINE unsigned sumBefore(unsigned value, unsigned& total)
{
  using Scan = cub::WarpScan<unsigned>;
  Scan::TempStorage unused; // a whole warp scans by shuffles
  unsigned before = 0;
  Scan(unused).ExclusiveSum(value, before, total);
  return before;
}

/// Writes the threads' slots one after the other, with zeros up to a whole word, and returns their
/// length. `Team` threads write each slot together, which makes whole sectors of long ones. The
/// whole warp calls it; a thread without a block has length zero.
template <int Team>
VKERN_INLINE unsigned joinSlots(const Word* slots, unsigned length, Word* group)
{
  const Word* slot = slots + threadIdx.x;
  unsigned total = 0;
  const unsigned start = sumBefore(length, total);
  const unsigned shift = start % kBitsIn<Word>;
  const int wholeWords = (shift + length) / kBitsIn<Word>; // those whose last bit is this thread's
  const Word beforeTail = wholeWords > 0 ? slot[(wholeWords - 1) * kSlotPitch] : 0;
  const Word tail = length == 0 ? 0
                                : funnelLeft(beforeTail, slot[wholeWords * kSlotPitch], shift) &
      lowMask<Word>((shift + length) % kBitsIn<Word>);

  // A word begins with the tails since the last thread that finished one. No two of them overlap,
  // so they are a difference of running sums.
  unsigned allTails = 0;
  const Word tailsBefore = sumBefore(tail, allTails);
  const unsigned finishers = __ballot_sync(kWholeWarp, wholeWords > 0);
  const auto tailsBeforeLastOf = [&](unsigned lanes)
  { return __shfl_sync(kWholeWarp, tailsBefore, bitWidth(lanes | 1) - 1); };
  const Word carried = tailsBefore - tailsBeforeLastOf(finishers & lowMask<unsigned>(threadIdx.x));
  const Word last = allTails - tailsBeforeLastOf(finishers);

  __syncwarp();
  const int member = threadIdx.x % Team;
  VKERN_ROLLED
  for (int owner = threadIdx.x - member, turn = 0; turn < Team; ++turn, ++owner)
  {
    const auto ofOwner = [&](auto value)
    { return Team > 1 ? __shfl_sync(kWholeWarp, value, owner) : value; };
    const unsigned first = ofOwner(start);
    const int count = ofOwner(wholeWords);
    const Word head = ofOwner(carried);
    const Word* from = slots + owner + member * kSlotPitch;
    Word* to = group + first / kBitsIn<Word> + member;
    VKERN_ROLLED
    for (int word = member; word < count; word += Team, from += Team * kSlotPitch, to += Team)
    {
      *to =
        word > 0 ? funnelLeft(from[-kSlotPitch], *from, first) : funnelLeft(0, *from, first) | head;
    }
  }
  __syncwarp();
  if (threadIdx.x == 0 && total % kBitsIn<Word> != 0)
  {
    group[total / kBitsIn<Word>] = last;
  }
  return total;
}

/// `workspace` begins with the groups, `groupWords` apart, and stream.starts has their lengths and
/// then a zero. Makes the stream and its starts of them.
void pack(
  void* workspace, Index groups, int groupWords, const zfp::Records& stream, gpu::Stream queue);

VKERN_TARGET_END
