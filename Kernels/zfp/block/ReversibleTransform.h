// Implements the transform and the block header of the lossless mode. A header ends with the number
// of planes minus one, in 5 or 6 bits. In a floating-point block, one of these forms comes first:
//
//   0               all values are +0, and nothing follows
//   1 0 exponent    the values are whole multiples of a common power of two
//   1 1             the values' bits are taken as integers
#pragma once

#include "simd/Bits.h"
#include "zfp/block/Transform.h"

VKERN_TARGET_BEGIN

template <class Kind>
struct ReversibleTransform
{
  VKERN_USING_BLOCK_LANES(Kind);
  using Steps = Transform<Kind>;

  static VKERN_INLINE Header<Narrow> forward(
    const Values (&values)[N], const zfp::Parameters& /*parameters*/, UInts (&coded)[N])
  {
    UInts block[N];
    const Narrow form = toIntegers(values, block);
    Steps::template decorrelate<forwardLift>(block, coded);
    UInts all{};
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      all |= coded[i];
    }
    return headerOf(form, planesDownToLowestOne(all));
  }

  /// Parses the header from the block's first 32 bits.
  static VKERN_INLINE Header<Narrow> readHeader(Narrow code, const zfp::Parameters& /*parameters*/)
  {
    const Narrow length = lengthOf(code);
    const Narrow form = code & ((splat<Narrow>(1U) << length) - 1);
    return headerOf(form, (code >> length & (Traits::kPlanes - 1)) + 1);
  }

  static VKERN_INLINE void inverse(
    const UInts (&coded)[N], const Header<Narrow>& header, Values (&values)[N])
  {
    UInts block[N];
    Steps::template correlate<inverseLift>(coded, block);
    const UInts form = convert<UInts>(header.bits);
    const Ints exponent = bitCast<Ints>(form >> 2 & ((1U << kExponentBits) - 1));
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      if constexpr (Traits::kFloating)
      {
        values[i] = (form & 2) != 0 ? bitCast<Values>(flipNegative(block[i]))
                                    : Steps::Scale::toValues(exponent)(Steps::toValue(block[i]));
      }
      else
      {
        values[i] = bitCast<Values>(block[i]);
      }
    }
  }

private:
  static constexpr std::uint32_t kExponentBits = Traits::kFloating ? Traits::kHeaderBits - 1 : 0;
  static constexpr std::uint32_t kPlaneCountBits = Traits::kPlanes == 32 ? 5 : 6;

  /// Returns the length of the form, which is the header's part before the number of planes.
  static VKERN_INLINE Narrow lengthOf(Narrow form)
  {
    return Traits::kFloating ? 1 + (form & 1) * (1 + (~form >> 1 & 1) * kExponentBits) : Narrow{};
  }

  static VKERN_INLINE Header<Narrow> headerOf(Narrow form, Narrow planes)
  {
    const Narrow hasPlanes = Traits::kFloating ? form & 1 : splat<Narrow>(1U);
    return { form | hasPlanes * (planes - 1) << lengthOf(form),
      lengthOf(form) + hasPlanes * kPlaneCountBits, hasPlanes * planes };
  }

  /// Converts from sign and magnitude to two's complement, or back.
  static VKERN_INLINE UInts flipNegative(UInts bits)
  {
    return bits ^ bitCast<UInts>(bitCast<Ints>(bits) >> (Traits::kPlanes - 1)) >> 1;
  }

  /// Converts the values to integers without loss. Returns the header's form, which records how.
  static VKERN_INLINE Narrow toIntegers(const Values (&values)[N], UInts (&block)[N])
  {
    if constexpr (Traits::kFloating)
    {
      const Values largest = Steps::largestMagnitude(values);
      const Ints exponent = Steps::biasedExponent(largest);
      // libzfp scales by a single factor. If that factor would overflow, it takes the values' bits.
      const Ints power = smaller(Steps::kUnitExponent - exponent, Ints{} + Traits::kExponentBias);
      const Values factor = Steps::powerOfTwo(power);
      UInts changed = largest > std::numeric_limits<Scalar>::max() ? ~UInts{} : UInts{};
      changed = ((exponent != 0) & (power != Steps::kUnitExponent - exponent)) ? ~UInts{} : changed;
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        const auto integer = Steps::toInteger(values[i] * factor);
        changed |= bitCast<UInts>(values[i]) ^
          bitCast<UInts>(Steps::Scale::toValues(exponent)(Steps::toValue(integer)));
      }
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        block[i] = changed != 0 ? flipNegative(bitCast<UInts>(values[i]))
                                : Steps::toInteger(Steps::Scale::toIntegers(exponent)(values[i]));
      }
      const Ints scaled = exponent != 0 ? exponent << 2 | 1 : exponent;
      return convert<Narrow>(changed != 0 ? Ints{} + 3 : scaled);
    }
    else
    {
      memcpy(block, values, sizeof(block));
      return Narrow{};
    }
  }

  /// Returns the number of planes from the top down to the lowest one bit, and at least 1.
  static VKERN_INLINE Narrow planesDownToLowestOne(UInts bits)
  {
    const Narrow low = convert<Narrow>(bits);
    const Narrow high = convert<Narrow>(bits >> (Traits::kPlanes - 32));
    return low != 0 ? Traits::kPlanes - countTrailingZeros(low)
                    : 32 - countTrailingZeros(high | 1U << 31);
  }

  /// Replaces four values by their finite differences of orders 0 to 3.
  static VKERN_INLINE void forwardLift(UInts& x, UInts& y, UInts& z, UInts& w)
  {
    w -= x + 3 * (z - y);
    z -= 2 * y - x;
    y -= x;
  }

  static VKERN_INLINE void inverseLift(UInts& x, UInts& y, UInts& z, UInts& w)
  {
    y += x;
    z += 2 * y - x;
    w += x + 3 * (z - y);
  }
};

VKERN_TARGET_END
