// Codes one block per lane between its values and its slot. Both back ends run this.
#pragma once

#include "zfp/Lead.h"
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
    const Narrow biased = convert<Narrow>(exponent);
    const Narrow header = 2 * biased + smaller(biased, splat<Narrow>(1U));
    const Narrow planes = planesOf(header);
    const Lead<Narrow> lead = encodeLead(planes, top32(coefficients[0]), top32(others));
    PlaneEncoder<N> coders[kLanes];
    for (int lane = 0; lane < kLanes; ++lane)
    {
      *slots[lane] = laneOf(header, lane);
      SlotCursor(slots[lane], Traits::kHeaderBits).put(laneOf(lead.bits, lane), 0);
    }
    start(coders, slots, budget, planes, lead);

    UInts shift = convert<UInts>(lead.planes);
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
    Narrow header{};
    Narrow code{};
    for (int lane = 0; lane < kLanes; ++lane)
    {
      setLane(header, lane, *slots[lane] & lowMask<Word>(Traits::kHeaderBits));
      setLane(
        code, lane, SlotCursor(slots[lane], Traits::kHeaderBits).template peek<std::uint32_t>());
    }
    const Narrow planes = planesOf(header);
    const Lead<Narrow> lead = decodeLead(planes, code);
    PlaneDecoder<N> coders[kLanes];
    start(coders, slots, budget, planes, lead);

    UInts coefficients[N] = {};
    int planesShiftedIn = kPlanesPerGroup;
    while (decodeGroup(coders, coefficients))
    {
      planesShiftedIn += kPlanesPerGroup;
    }
    VKERN_UNROLL
    for (UInts& coefficient : coefficients)
    {
      coefficient =
        coefficient << (Traits::kPlanes - planesShiftedIn) >> convert<UInts>(lead.planes);
    }
    coefficients[0] |= convert<UInts>(lead.bits) << kBelowTop32;
    Transformer::inverse(coefficients, convert<Ints>(header >> 1), values);
  }

private:
  static constexpr int kBelowTop32 = Traits::kPlanes - 32;

  using Narrow = Lanes<std::uint32_t, kLanes>;

  static VKERN_INLINE Narrow top32(UInts value) { return convert<Narrow>(value >> kBelowTop32); }

  /// How many planes a block with this header has.
  static VKERN_INLINE Narrow planesOf(Narrow header)
  {
    const Narrow all = splat<Narrow>(std::uint32_t{ Traits::kPlanes });
    if constexpr (Traits::kFloating)
    {
      constexpr std::uint32_t kAboveLowest =
        -Traits::kExponentBias - zfp::kLowestExponent + 2 * (Dims + 1);
      return smaller((header >> 1) + kAboveLowest, all) & -(header & 1);
    }
    return all;
  }

  template <class Coder>
  static VKERN_INLINE void start(
    Coder (&coders)[kLanes], Slots slots, int budget, Narrow planes, const Lead<Narrow>& lead)
  {
    for (int lane = 0; lane < kLanes; ++lane)
    {
      coders[lane].start(slots[lane], Traits::kHeaderBits + laneOf(lead.length, lane), budget,
        laneOf(planes, lane) - laneOf(lead.planes, lane), laneOf(lead.active, lane));
    }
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
      Coder& coder = coders[lane];
      // Unrolled, a 3D kernel outgrows the GPU's instruction cache.
      VKERN_UNROLL_ON_GPU_IF(Dims < 3)
      for (int plane = kPlanesPerGroup - 1; plane >= 0; --plane)
      {
        if (!coder.isDone())
        {
          codePlane(coder, plane, lane);
        }
      }
      wantsMore |= !coder.isDone();
    }
    return wantsMore;
  }
};

VKERN_TARGET_END
