// Implements the steps between a block's values and its coefficients that all modes share. Each
// lane holds one block.
#pragma once

#include "simd/Lanes.h"
#include "zfp/block/Parameters.h"

VKERN_TARGET_BEGIN

/// Defines the lane types for a BlockKind (see CodecKernels.h).
template <class Kind>
struct BlockLanes
{
  using Scalar = typename Kind::Scalar;
  using Traits = zfp::Traits<Scalar>;
  static constexpr int N = Kind::kValues;
  static constexpr int kLanes = kWidth<Scalar>;

  using Values = Lanes<Scalar, kLanes>;
  using Ints = Lanes<typename Traits::Int, kLanes>;
  using UInts = Lanes<typename Traits::UInt, kLanes>; // unsigned, so that sums may wrap
  using Narrow = Lanes<std::uint32_t, kLanes>;
};

#define VKERN_USING_BLOCK_LANES(Kind)                                                              \
  using Scalar = typename BlockLanes<Kind>::Scalar;                                                \
  using Traits = typename BlockLanes<Kind>::Traits;                                                \
  using Values = typename BlockLanes<Kind>::Values;                                                \
  using Ints = typename BlockLanes<Kind>::Ints;                                                    \
  using UInts = typename BlockLanes<Kind>::UInts;                                                  \
  using Narrow = typename BlockLanes<Kind>::Narrow;                                                \
  static constexpr int N = BlockLanes<Kind>::N;                                                    \
  static constexpr int kLanes = BlockLanes<Kind>::kLanes

/// Holds the header that precedes a block's bit planes.
template <class Narrow>
struct Header
{
  Narrow bits;
  Narrow length;
  Narrow planes; // how many follow
};

template <class Kind>
struct Transform
{
  VKERN_USING_BLOCK_LANES(Kind);

  /// At this biased exponent, a block's values equal their integers. Two bits are kept as headroom.
  static constexpr int kUnitExponent = Traits::kExponentBias + Traits::kPlanes - 2;

  /// Returns the largest magnitude in each block, ignoring NaN.
  static VKERN_INLINE Values largestMagnitude(const Values (&values)[N])
  {
    Values largest[4] = {}; // four independent chains hide the latency
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      largest[i % 4] = larger(largest[i % 4], magnitude(values[i]));
    }
    return larger(larger(largest[0], largest[1]), larger(largest[2], largest[3]));
  }

  /// Returns the common exponent as the header stores it. It is zero if all values are zero.
  static VKERN_INLINE Ints biasedExponent(Values largest)
  {
    const auto bits =
      bitCast<UInts>(smaller(largest, splat<Values>(std::numeric_limits<Scalar>::max())));
    return bitCast<Ints>(bits == 0 ? bits : (bits >> Traits::kMantissaBits) + 1);
  }

  static VKERN_INLINE Values powerOfTwo(Ints power)
  {
    return bitCast<Values>((power + Traits::kExponentBias) << Traits::kMantissaBits);
  }

  /// Multiplies by a power of two. For blocks of very small values that power lies outside Scalar's
  /// range, so it is kept as two factors.
  class Scale
  {
  public:
    static VKERN_INLINE Scale toIntegers(Ints exponent) { return Scale(kUnitExponent - exponent); }
    static VKERN_INLINE Scale toValues(Ints exponent) { return Scale(exponent - kUnitExponent); }

    VKERN_INLINE Values operator()(Values value) const { return value * excess_ * factor_; }

    /// Scales whole blocks in place, at half the cost of operator().
    VKERN_INLINE void apply(Values (&values)[N]) const
    {
      if (anyLane(excess_ != 1))
      {
        multiply(values, excess_);
      }
      multiply(values, factor_);
    }

  private:
    VKERN_INLINE explicit Scale(Ints power)
    {
      const Ints inRange = larger(
        smaller(power, Ints{} + Traits::kExponentBias), Ints{} + (1 - Traits::kExponentBias));
      factor_ = powerOfTwo(inRange);
      excess_ = powerOfTwo(power - inRange);
    }

    static VKERN_INLINE void multiply(Values (&values)[N], Values factor)
    {
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        values[i] *= factor;
      }
    }

    Values factor_;
    Values excess_;
  };

  static VKERN_INLINE UInts toInteger(Values value) { return bitCast<UInts>(convert<Ints>(value)); }
  static VKERN_INLINE Values toValue(UInts integer)
  {
    return convert<Values>(bitCast<Ints>(integer));
  }

  static VKERN_INLINE Values keepFinite(Values value)
  {
    const Values highest = splat<Values>(std::numeric_limits<Scalar>::max());
    return larger(smaller(value, highest), -highest);
  }

  /// Applies the lifting transform along every axis. Writes the coefficients to `coded` in coding
  /// order and in negabinary (base -2).
  template <auto Lift>
  static VKERN_INLINE void decorrelate(UInts (&block)[N], UInts (&coded)[N])
  {
    VKERN_UNROLL
    for (int axis = 0; axis < Kind::kDims; ++axis)
    {
      liftAlong<Lift>(axis, block);
    }
    VKERN_UNROLL
    for (int rank = 0; rank < N; ++rank)
    {
      coded[rank] = (block[zfp::coefficientAt<Kind::kDims>(rank)] + kNegabinary) ^ kNegabinary;
    }
  }

  /// Undoes decorrelate(). `Lift` must be the inverse lifting step.
  template <auto Lift>
  static VKERN_INLINE void correlate(const UInts (&coded)[N], UInts (&block)[N])
  {
    VKERN_UNROLL
    for (int rank = 0; rank < N; ++rank)
    {
      block[zfp::coefficientAt<Kind::kDims>(rank)] = (coded[rank] ^ kNegabinary) - kNegabinary;
    }
    VKERN_UNROLL
    for (int axis = Kind::kDims - 1; axis >= 0; --axis)
    {
      liftAlong<Lift>(axis, block);
    }
  }

private:
  /// These bits have a negative weight in base -2.
  static constexpr auto kNegabinary = static_cast<typename Traits::UInt>(0xaaaaaaaaaaaaaaaa);

  template <auto Lift>
  static VKERN_INLINE void liftAlong(int axis, UInts (&block)[N])
  {
    const int step = 1 << 2 * axis;
    VKERN_UNROLL
    for (int line = 0; line < N / 4; ++line)
    {
      UInts* first = block + line / step * 4 * step + line % step;
      Lift(first[0], first[step], first[2 * step], first[3 * step]);
    }
  }
};

VKERN_TARGET_END
