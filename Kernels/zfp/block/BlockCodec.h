// Encodes one block per lane from its values into its slot, and decodes it again. Both back ends
// run this code.
#pragma once

#include "zfp/block/LeadingPlanes.h"
#include "zfp/block/LossyTransform.h"
#include "zfp/block/PlaneGroup.h"
#include "zfp/block/ReversibleTransform.h"

VKERN_TARGET_BEGIN

/// Locates the slot of each lane.
struct Slots
{
  Word* first;
  int distance; // in words

  VKERN_INLINE Word* operator[](int lane) const { return first + lane * distance; }
};

template <class Kind>
struct BlockCodec
{
  VKERN_USING_BLOCK_LANES(Kind);
  using Transformer =
    std::conditional_t<Kind::kIsReversible, ReversibleTransform<Kind>, LossyTransform<Kind>>;

  /// Encodes the blocks, and returns each block's length in bits. At a fixed rate it writes exactly
  /// that many valid bits, and the slot's later bits are undefined. Overwrites `values`.
  static VKERN_INLINE Narrow encode(
    Values (&values)[N], const zfp::Parameters& parameters, Slots slots)
  {
    UInts coefficients[N];
    const Header<Narrow> header = Transformer::forward(values, parameters, coefficients);
    return encodePlanes(header, coefficients, parameters, slots);
  }

  /// Does what encode() does, for blocks that are already transformed.
  static VKERN_INLINE Narrow encodePlanes(const Header<Narrow>& header,
    const UInts (&coefficients)[N], const zfp::Parameters& parameters, Slots slots)
  {
    UInts others{};
    VKERN_UNROLL
    for (int i = 1; i < N; ++i)
    {
      others |= coefficients[i];
    }
    const LeadingPlanes<Narrow> leading =
      encodeLeadingPlanes(header.planes, top32(coefficients[0]), top32(others));
    for (int lane = 0; lane < kLanes; ++lane)
    {
      *slots[lane] = laneOf(header.bits, lane);
      SlotCursor(slots[lane], laneOf(header.length, lane)).put(laneOf(leading.bits, lane), 0);
    }
    const bool isFixedRate = !Kind::kIsReversible && parameters.blockBits > 0;
    PlaneEncoder<N> coders[kLanes];
    start(coders, slots, splat<Narrow>(isFixedRate ? parameters.blockBits : kNoBudget), header,
      leading);

    UInts shift = convert<UInts>(leading.planes);
    while (encodeGroup(coefficients, shift, coders))
    {
      shift = smaller(shift + kPlanesPerGroup, UInts{} + (Traits::kPlanes - 1));
    }
    Narrow lengths{};
    for (int lane = 0; lane < kLanes; ++lane)
    {
      setLane(lengths, lane, isFixedRate ? parameters.blockBits : coders[lane].position());
      if (isFixedRate)
      {
        coders[lane].padToBudget();
      }
    }
    return lengths;
  }

  /// Does what encode() does, for floating-point blocks that are all zero. It must not be used at a
  /// fixed rate.
  static VKERN_INLINE Narrow encodeZeros(Slots slots)
  {
    for (int lane = 0; lane < kLanes; ++lane)
    {
      *slots[lane] = 0;
    }
    return splat<Narrow>(1U);
  }

  /// Decodes the blocks. Each slot must hold its block from bit `first` to bit `end`, and zeros
  /// after that. Any bits are safe to decode, even corrupt ones.
  static VKERN_INLINE void decode(
    Slots slots, Narrow first, Narrow end, const zfp::Parameters& parameters, Values (&values)[N])
  {
    Header<Narrow> header = Transformer::readHeader(peekAt(slots, first), parameters);
    if (Traits::kFloating && !anyLane(header.planes != 0))
    {
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        values[i] = Values{};
      }
      return;
    }
    header.length += first;
    const LeadingPlanes<Narrow> leading =
      decodeLeadingPlanes(header.planes, peekAt(slots, header.length));
    PlaneDecoder<N> coders[kLanes];
    start(coders, slots, end, header, leading);

    UInts coefficients[N] = {};
    int planesShiftedIn = kPlanesPerGroup;
    while (decodeGroup(coders, coefficients))
    {
      planesShiftedIn += kPlanesPerGroup;
    }
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      coefficients[i] =
        coefficients[i] << (Traits::kPlanes - planesShiftedIn) >> convert<UInts>(leading.planes);
    }
    coefficients[0] |= convert<UInts>(leading.bits) << kBelowTop32;
    Transformer::inverse(coefficients, header, values);
  }

private:
  static constexpr int kBelowTop32 = Traits::kPlanes - 32;

  static constexpr std::uint32_t kNoBudget = 1 << 16;

  static VKERN_INLINE Narrow top32(UInts value) { return convert<Narrow>(value >> kBelowTop32); }

  static VKERN_INLINE Narrow peekAt(Slots slots, Narrow positions)
  {
    Narrow code{};
    for (int lane = 0; lane < kLanes; ++lane)
    {
      setLane(code, lane,
        SlotCursor(slots[lane], laneOf(positions, lane)).template peek<std::uint32_t>());
    }
    return code;
  }

  template <class Coder>
  static VKERN_INLINE void start(Coder (&coders)[kLanes], Slots slots, Narrow budget,
    const Header<Narrow>& header, const LeadingPlanes<Narrow>& leading)
  {
    const Narrow position = header.length + leading.length;
    const Narrow planesLeft = header.planes - leading.planes;
    for (int lane = 0; lane < kLanes; ++lane)
    {
      coders[lane].start(slots[lane], laneOf(position, lane), laneOf(budget, lane),
        laneOf(planesLeft, lane), laneOf(leading.active, lane));
    }
  }

  /// Encodes the eight planes that follow the first `skipped`. Returns whether any lane needs more.
  static VKERN_INLINE bool encodeGroup(
    const UInts (&coefficients)[N], UInts skipped, PlaneEncoder<N> (&coders)[kLanes])
  {
    PlaneGroup<UInts, N> group;
    group.takeTopBytes([&](int i) { return coefficients[i] << skipped; });
    return codeGroup(coders, group,
      [&](PlaneEncoder<N>& coder, int plane, int lane) { coder.encode(group.get(plane, lane)); });
  }

  static VKERN_INLINE bool decodeGroup(PlaneDecoder<N> (&coders)[kLanes], UInts (&coefficients)[N])
  {
    PlaneGroup<UInts, N> group;
    const bool wantsMore = codeGroup(coders, group,
      [&](PlaneDecoder<N>& coder, int plane, int lane) { group.set(plane, lane, coder.decode()); });
    group.shiftInto(coefficients);
    return wantsMore;
  }

  /// Calls `codePlane` for the group's planes, and returns whether any lane needs more.
  ///
  /// Unrolled over eight planes, a 3D kernel outgrows the GPU's instruction cache. A plain loop is
  /// no remedy, because registers cannot be indexed. So for 3D blocks on the GPU, each turn of the
  /// loop codes the top planes and then rotates the group.
  template <class Coder, class CodePlane>
  static VKERN_INLINE bool codeGroup(
    Coder (&coders)[kLanes], PlaneGroup<UInts, N>& group, CodePlane codePlane)
  {
    constexpr int kPlanesPerTurn = kTarget == Target::Gpu && Kind::kDims == 3 ? 2 : kPlanesPerGroup;
    bool wantsMore = false;
    for (int lane = 0; lane < kLanes; ++lane)
    {
      Coder& coder = coders[lane];
      VKERN_ROLLED
      for (int turn = 0; turn < kPlanesPerGroup / kPlanesPerTurn; ++turn)
      {
        VKERN_UNROLL
        for (int plane = kPlanesPerGroup - 1; plane >= kPlanesPerGroup - kPlanesPerTurn; --plane)
        {
          if (!coder.isDone())
          {
            codePlane(coder, plane, lane);
          }
        }
        if constexpr (kPlanesPerTurn < kPlanesPerGroup)
        {
          if (std::is_same_v<Coder, PlaneEncoder<N>> && coder.isDone())
          {
            break; // only the decoder needs its group rotated back to the start
          }
          group.rotateUp(kPlanesPerTurn);
        }
      }
      wantsMore |= !coder.isDone();
    }
    return wantsMore;
  }
};

VKERN_TARGET_END
