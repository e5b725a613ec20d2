// Codes one block per lane between its values and its slot. Both back ends run this.
#pragma once

#include "zfp/PlaneGroup.h"
#include "zfp/Transform.h"

VKERN_TARGET_BEGIN

/// The slots of all lanes.
struct Slots
{
  Word* first;
  int distance; // in words

  VKERN_INLINE Word* operator[](int lane) const { return first + lane * distance; }
};

template <class Scalar, int Dims>
struct BlockCodec
{
  using Transformer = Transform<Scalar, Dims>;
  using Traits = typename Transformer::Traits;
  using Values = typename Transformer::Values;
  using Ints = typename Transformer::Ints;
  using UInts = typename Transformer::UInts;
  static constexpr int N = Transformer::N;
  static constexpr int kLanes = Transformer::kLanes;

  /// Fills the first `budget` bits of each slot, and leaves rubbish after them.
  static VKERN_INLINE void encode(const Values (&values)[N], int budget, Slots slots)
  {
    Ints exponent{};
    if constexpr (Traits::kFloating)
    {
      exponent = Transformer::biasedExponent(values);
    }
    UInts coefficients[N];
    Transformer::forward(values, exponent, coefficients);

    UInts others{};
    VKERN_UNROLL
    for (int i = 1; i < N; ++i)
    {
      others |= coefficients[i];
    }
    PlaneEncoder<N> coders[kLanes];
    UInts lead{};
    for (int lane = 0; lane < kLanes; ++lane)
    {
      const auto biased = static_cast<std::uint32_t>(laneOf(exponent, lane));
      const std::uint32_t header = 2 * biased + (biased != 0);
      coders[lane].start(slots[lane], budget, header, Traits::kHeaderBits);
      setLane(lead, lane,
        coders[lane].encodeLead(planesOf(header), laneOf(coefficients[0], lane) >> kBelowTop32,
          laneOf(others, lane) >> kBelowTop32));
    }

    UInts shift = lead;
    while (encodeGroup(coefficients, shift, coders))
    {
      shift = UInts{} + kPlanesPerGroup;
    }
    for (PlaneEncoder<N>& coder : coders)
    {
      coder.finish();
    }
  }

  /// Each slot holds `budget` bits, and zeros after them. Any bits are safe to decode.
  static VKERN_INLINE void decode(Slots slots, int budget, Values (&values)[N])
  {
    PlaneDecoder<N> coders[kLanes];
    Ints exponent{};
    UInts lead{};
    UInts meanInLead{};
    for (int lane = 0; lane < kLanes; ++lane)
    {
      const std::uint32_t header = coders[lane].start(slots[lane], budget, Traits::kHeaderBits);
      std::uint32_t mean = 0;
      setLane(exponent, lane, header / 2);
      setLane(lead, lane, coders[lane].decodeLead(planesOf(header), mean));
      setLane(meanInLead, lane, mean);
    }

    UInts coefficients[N] = {};
    int planesShiftedIn = kPlanesPerGroup;
    while (decodeGroup(coders, coefficients))
    {
      planesShiftedIn += kPlanesPerGroup;
    }
    VKERN_UNROLL
    for (UInts& coefficient : coefficients)
    {
      coefficient = coefficient << (Traits::kPlanes - planesShiftedIn) >> lead;
    }
    coefficients[0] |= meanInLead << kBelowTop32;
    Transformer::inverse(coefficients, exponent, values);
  }

private:
  static constexpr int kBelowTop32 = Traits::kPlanes - 32;

  /// How many planes a block with this header has.
  static VKERN_INLINE int planesOf(std::uint32_t header)
  {
    if constexpr (Traits::kFloating)
    {
      const int exponent = static_cast<int>(header / 2) - Traits::kExponentBias;
      const int aboveLowest = exponent - zfp::kLowestExponent + 2 * (Dims + 1);
      return header % 2 ? smaller(aboveLowest, +Traits::kPlanes) : 0;
    }
    return Traits::kPlanes;
  }

  /// Shifts out the planes that are coded, codes the next eight, and tells whether more are wanted.
  static VKERN_INLINE bool encodeGroup(
    UInts (&coefficients)[N], UInts shift, PlaneEncoder<N> (&coders)[kLanes])
  {
    VKERN_UNROLL
    for (UInts& coefficient : coefficients)
    {
      coefficient <<= shift;
    }
    PlaneGroup<UInts, N> group;
    group.takeTopBytes(coefficients);
    return codeGroup(coders,
      [&](PlaneEncoder<N>& coder, int plane, int lane) { coder.encode(group.get(plane, lane)); });
  }

  static VKERN_INLINE bool decodeGroup(PlaneDecoder<N> (&coders)[kLanes], UInts (&coefficients)[N])
  {
    PlaneGroup<UInts, N> group;
    const bool wantsMore = codeGroup(coders,
      [&](PlaneDecoder<N>& coder, int plane, int lane) { group.set(plane, lane, coder.decode()); });
    group.shiftInto(coefficients);
    return wantsMore;
  }

  template <class Coder, class CodePlane>
  static VKERN_INLINE bool codeGroup(Coder (&coders)[kLanes], CodePlane codePlane)
  {
    bool wantsMore = false;
    for (int lane = 0; lane < kLanes; ++lane)
    {
      Coder coder = coders[lane]; // a copy can stay in registers
      VKERN_UNROLL
      for (int plane = kPlanesPerGroup - 1; plane >= 0; --plane)
      {
        if (!coder.isDone())
        {
          codePlane(coder, plane, lane);
        }
      }
      coders[lane] = coder;
      wantsMore |= !coder.isDone();
    }
    return wantsMore;
  }
};

VKERN_TARGET_END
