// Implements the transform and the block header of the lossy modes. An integer block has no header.
// A floating-point block's header is a 0 if the block has no planes, and otherwise a 1 followed by
// the common exponent.
#pragma once

#include "zfp/block/Transform.h"

VKERN_TARGET_BEGIN

template <class Kind>
struct LossyTransform
{
  VKERN_USING_BLOCK_LANES(Kind);
  using Steps = Transform<Kind>;

  /// Transforms the values into the coefficients `coded`, and returns the header. Overwrites
  /// `values`.
  static VKERN_INLINE Header<Narrow> forward(
    Values (&values)[N], const zfp::Parameters& parameters, UInts (&coded)[N])
  {
    Ints exponent{};
    if constexpr (Traits::kFloating)
    {
      exponent = Steps::biasedExponent(Steps::largestMagnitude(values));
      Steps::Scale::toIntegers(exponent).apply(values);
    }
    UInts block[N];
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      if constexpr (Traits::kFloating)
      {
        block[i] = Steps::toInteger(values[i]);
      }
      else
      {
        block[i] = bitCast<UInts>(values[i]);
      }
    }
    const Narrow biased = convert<Narrow>(exponent);
    const Header<Narrow> header = headerOf(biased, smaller(biased, splat<Narrow>(1U)), parameters);
    Steps::template decorrelate<forwardLift>(block, coded);
    return header;
  }

  /// Parses the header from the block's first 32 bits.
  static VKERN_INLINE Header<Narrow> readHeader(Narrow code, const zfp::Parameters& parameters)
  {
    return headerOf((code & ((1U << Traits::kHeaderBits) - 1)) >> 1, code & 1, parameters);
  }

  static VKERN_INLINE void inverse(
    const UInts (&coded)[N], const Header<Narrow>& header, Values (&values)[N])
  {
    UInts block[N];
    Steps::template correlate<inverseLift>(coded, block);
    const Ints exponent = convert<Ints>(header.bits >> 1);
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      if constexpr (Traits::kFloating)
      {
        values[i] = Steps::toValue(block[i]);
      }
      else
      {
        values[i] = bitCast<Values>(block[i]);
      }
    }
    if constexpr (Traits::kFloating)
    {
      Steps::Scale::toValues(exponent).apply(values);
    }
    // The coding error can push values near the type's maximum over it.
    if (Traits::kFloating && anyLane(exponent >= 2 * Traits::kExponentBias))
    {
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        values[i] = Steps::keepFinite(values[i]);
      }
    }
  }

private:
  static VKERN_INLINE Header<Narrow> headerOf(
    Narrow biased, Narrow isNonzero, const zfp::Parameters& parameters)
  {
    const Narrow most =
      splat<Narrow>(static_cast<std::uint32_t>(smaller(parameters.precision, +Traits::kPlanes)));
    if constexpr (Traits::kFloating)
    {
      using Signed = Lanes<std::int32_t, kLanes>;
      const int offset = 2 * (Kind::kDims + 1) - Traits::kExponentBias - parameters.lowestExponent;
      const Signed aboveLowest = larger(bitCast<Signed>(biased) + offset, Signed{});
      const Narrow planes = smaller(bitCast<Narrow>(aboveLowest), most) & -isNonzero;
      const Narrow hasPlanes = smaller(planes, splat<Narrow>(1U));
      return { (2 * biased + 1) & -hasPlanes, 1 + (Traits::kHeaderBits - 1) * hasPlanes, planes };
    }
    return { Narrow{}, Narrow{}, most };
  }

  static VKERN_INLINE UInts halve(UInts value) { return bitCast<UInts>(bitCast<Ints>(value) >> 1); }

  /// Turns (a, b) into their mean and b's distance from it.
  static VKERN_INLINE void split(UInts& a, UInts& b)
  {
    a = halve(a + b);
    b -= a;
  }

  static VKERN_INLINE void join(UInts& a, UInts& b)
  {
    const UInts mean = a;
    a = mean - b;
    b = mean + b;
  }

  static VKERN_INLINE void forwardLift(UInts& x, UInts& y, UInts& z, UInts& w)
  {
    split(x, w);
    split(z, y);
    split(x, z);
    split(w, y);
    w += halve(y);
    y -= halve(w);
  }

  static VKERN_INLINE void inverseLift(UInts& x, UInts& y, UInts& z, UInts& w)
  {
    y += halve(w);
    w -= halve(y);
    join(w, y);
    join(x, z);
    join(z, y);
    join(x, w);
  }
};

VKERN_TARGET_END
