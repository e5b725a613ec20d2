// Implements ZFP's embedded code for the bit planes of one block, without a loop over bits.
//
// The coefficients up to the last that has had a one bit are "active". A plane is coded as:
//
//   the active coefficients' bits, verbatim
//   0 if the other bits are all zero (left out if all coefficients are active); or else
//   1, then those bits up to their last one, with 1 written as 11 and the last 1 as 10.
//      That last pair is left out when it belongs to the block's last coefficient.
#pragma once

#include "zfp/block/Doubling.h"
#include "zfp/block/LinePlanes.h"
#include "zfp/block/Slot.h"

VKERN_TARGET_BEGIN

/// A bit plane holds one bit of each of N coefficients. Coefficient 0 has the lowest bit.
template <int N>
using Plane = std::conditional_t<(N > 32), std::uint64_t, std::uint32_t>;

template <int N>
inline constexpr Plane<N> kWholePlane = ~Plane<N>{ 0 } >> (kBitsIn<Plane<N>> - N);

/// Holds the state that both the encoder and the decoder track.
class PlaneCoderState
{
public:
  VKERN_INLINE bool isDone() const { return bits_.position() >= budget_ || planesLeft_ <= 0; }

  VKERN_INLINE int position() const { return bits_.position(); }

  /// Starts coding at bit `position` of a slot, with `planes` planes left and `active` active
  /// coefficients. Coding stops once the position reaches `budget`.
  VKERN_INLINE void start(Word* slot, int position, int budget, int planes, int active)
  {
    bits_ = SlotCursor(slot, position);
    budget_ = budget;
    planesLeft_ = planes;
    active_ = active;
  }

protected:
  SlotCursor bits_;
  int budget_;
  int active_;
  int planesLeft_;
};

template <int N>
class PlaneEncoder : public PlaneCoderState
{
public:
  using Table = std::conditional_t<N == 4, LineEncodingTable, DoublingTable>;

  VKERN_INLINE void encode(Plane<N> plane)
  {
    --planesLeft_;
    if (active_ == N)
    {
      bits_.put(plane, N);
      return;
    }
    const Plane<N> rest = plane >> active_;
    const Plane<N> anyInRest = rest != 0;
    bits_.put(plane ^ (rest ^ anyInRest) << active_, active_ + 1);
    if (kTarget != Target::Gpu || anyInRest) // a CPU would mispredict the test
    {
      encodeRun(rest);
    }
  }

  VKERN_INLINE void padToBudget() { bits_.padWithZeros(budget_); }

private:
  VKERN_INLINE void encodeRun(Plane<N> rest)
  {
    if constexpr (N > kDoublingBits)
    {
      for (; rest >> kDoublingBits; rest >>= kDoublingBits, active_ += kDoublingBits)
      {
        const Word part = rest & lowMask<Word>(kDoublingBits);
        bits_.put(doubleOnes<kDoublingBits>(part), kDoublingBits + countOnes(part));
      }
    }
    const auto part = static_cast<std::uint32_t>(rest);
    const Word code = doubleOnes<std::min(N, kDoublingBits)>(part);
    const int width = bitWidth(part) + countOnes(part);
    active_ += bitWidth(part);
    const bool dropsLastPair = active_ == N;
    const Word lastPair = funnelLeft(0, 2 + dropsLastPair, width - 2);
    bits_.put(code & ~lastPair, width - 2 * dropsLastPair);
  }
};

template <>
VKERN_INLINE void PlaneEncoder<4>::encode(Plane<4> plane)
{
  const LineStep step = table<Table>().steps[active_][plane];
  bits_.put<std::uint32_t>(step.bits, step.length);
  active_ = step.active;
  --planesLeft_;
}

/// Decodes planes from a slot, which must hold only zeros after the budget.
template <int N>
class PlaneDecoder : public PlaneCoderState
{
public:
  using Table = std::conditional_t<N == 4, LineDecodingTable, UndoublingTable>;

  VKERN_INLINE Plane<N> decode()
  {
    --planesLeft_;
    const auto code = bits_.peek<Plane<N>>();
    if (active_ == N)
    {
      bits_.skip(N);
      return code & kWholePlane<N>;
    }
    bits_.skip(active_ + 1);
    const Plane<N> verbatim = code & lowMask<Plane<N>>(active_);
    return (code >> active_ & 1) ? verbatim | decodeRun() : verbatim;
  }

private:
  // The window leaves out a word's top bit, because the bit after every 1 must be visible too.
  static constexpr int kWindowBits = std::min(2 * N - 1, kBitsIn<Word> - 1);

  VKERN_INLINE Plane<N> decodeRun()
  {
    const int originOfRun = bits_.position() - active_;
    Plane<N> ones = 0;
    Word ends = 0;
    do
    {
      const Word code = bits_.peek<Word>();
      const Word window = lowMask<Word>(kWindowBits);
      Word firsts = firstsOfPairs(code) & window;
      ends = firsts & ~(code >> 1);
      const Word used = (ends ^ (ends - 1)) & window;
      firsts &= used;
      ones |= static_cast<Plane<N>>(undoubleOnes<kWindowBits>(firsts)) << active_;
      const int length = countOnes(used | firsts << 1);
      bits_.skip(length);
      active_ += length - countOnes(firsts);
    } while (kWindowBits < 2 * N - 1 && !ends && active_ < N - 1);
    if (ends && active_ < N)
    {
      return ones;
    }

    // The run has reached the last coefficient, whose one bit is implied. If it got there by
    // reading the zeros past the budget, the format gives that one bit to the coefficient at which
    // the budget ended.
    ones &= kWholePlane<N> >> 1;
    const int end = originOfRun + N - 1 + countOnes(ones);
    bits_.skip(end - bits_.position());
    active_ = N;
    return ones | Plane<N>{ 1 } << (N - 1 - larger(end - budget_, 0));
  }
};

template <>
VKERN_INLINE Plane<4> PlaneDecoder<4>::decode()
{
  const std::uint32_t top = 1U << smaller(budget_ - bits_.position(), kLongestLineCode);
  const LineStep step =
    table<Table>().steps[active_][top | (bits_.peek<std::uint32_t>() & (top - 1))];
  bits_.skip(step.length);
  active_ = step.active;
  --planesLeft_;
  return step.bits;
}

VKERN_TARGET_END
