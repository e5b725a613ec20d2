#pragma once

#include "zfp/block/PlaneGroup.h"
#include "zfp/block/Transform.h"

VKERN_TARGET_BEGIN

/// Holds a set of places for each lane's block, as a bit mask. A place is a value's index in its
/// block, x + 4 y + 16 z.
template <class Kind>
class ValueMask
{
  VKERN_USING_BLOCK_LANES(Kind);
  using Bits = FourBytes<UInts>;

public:
  /// Returns all places in the lanes where `condition` holds, and none in the other lanes.
  template <class Condition>
  static VKERN_INLINE ValueMask allIf(Condition condition)
  {
    ValueMask mask;
    mask.words_[0] = condition ? Bits{} + kFullWord : Bits{};
    mask.words_[kWords - 1] = mask.words_[0];
    return mask;
  }

  /// Returns the places for which `test(place)` holds.
  template <class Test>
  static VKERN_INLINE ValueMask where(Test test)
  {
    ValueMask mask;
    VKERN_UNROLL
    for (int place = N - 1; place >= 0; --place)
    {
      Bits& word = mask.words_[place / 32];
      if constexpr (kTarget == Target::Gpu)
      {
        word |= test(place) ? 1U << place % 32 : 0;
      }
      else // a constant for each place would use up the CPU's registers
      {
        word = test(place) ? word + word + 1 : word + word;
      }
    }
    return mask;
  }

  /// Adds `place` if `value` has its sign bit set. The caller must call this for every place, from
  /// the last one down to the first.
  VKERN_INLINE void addIfNegative(Values value, int place)
  {
    Bits& word = words_[place / 32];
    if constexpr (kTarget == Target::Gpu)
    {
      word = funnelLeft(bitCast<UInts>(value) >> (Traits::kPlanes - 32), word, 1);
    }
    else
    {
      word = word + word + (bitCast<UInts>(value) >> (Traits::kPlanes - 1));
    }
  }

  /// Returns a copy of the set, to be used for one loop over has(). Without the copy, nvcc would
  /// keep the 64 answers of one loop for the next, at several times the cost of computing them
  /// again.
  VKERN_INLINE ValueMask afresh() const
  {
    ValueMask mask = *this;
#ifdef __CUDACC__
    VKERN_UNROLL
    for (int word = 0; word < kWords; ++word)
    {
      asm volatile("" : "+r"(mask.words_[word]));
    }
#endif
    return mask;
  }

  VKERN_INLINE auto has(int place) const { return (words_[place / 32] & 1U << place % 32) != 0; }
  VKERN_INLINE auto hasAny() const { return (words_[0] | words_[kWords - 1]) != 0; }

  VKERN_INLINE Plane<N> inLane(int lane) const
  {
    return Plane<N>(laneOf(words_[0], lane)) |
      Plane<N>(laneOf(words_[kWords - 1], lane)) << 32 * (kWords - 1);
  }

  VKERN_INLINE ValueMask operator|(ValueMask other) const
  {
    VKERN_UNROLL
    for (int word = 0; word < kWords; ++word)
    {
      other.words_[word] |= words_[word];
    }
    return other;
  }

  VKERN_INLINE ValueMask operator&(const ValueMask& other) const { return without(without(other)); }

  VKERN_INLINE ValueMask without(ValueMask other) const
  {
    VKERN_UNROLL
    for (int word = 0; word < kWords; ++word)
    {
      other.words_[word] = words_[word] & ~other.words_[word];
    }
    return other;
  }

private:
  static constexpr int kWords = (N + 31) / 32;
  static constexpr std::uint32_t kFullWord = ~0U >> (32 * kWords - N);
  Bits words_[kWords] = {};
};

VKERN_TARGET_END
