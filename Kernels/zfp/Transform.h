// From a block's values to its coefficients in coding order, and back. Every lane is one block.
#pragma once

#include "runtime/Lanes.h"
#include "zfp/Format.h"

VKERN_TARGET_BEGIN

template <class Scalar, int Dims>
struct Transform
{
  using Traits = zfp::Traits<Scalar>;
  static constexpr int N = zfp::valuesPerBlock(Dims);
  static constexpr int kLanes = kWidth<Scalar>;

  using Values = Lanes<Scalar, kLanes>;
  using Ints = Lanes<typename Traits::Int, kLanes>;
  using UInts = Lanes<typename Traits::UInt, kLanes>; // unsigned, so that sums may wrap

  /// The common exponent as the header stores it: zero if all values are zero.
  static VKERN_INLINE Ints biasedExponent(const Values (&values)[N])
  {
    Values largest[4] = {}; // four chains, for the latency
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      largest[i % 4] = larger(largest[i % 4], magnitude(values[i]));
    }
    const Values finite = splat<Values>(std::numeric_limits<Scalar>::max());
    const auto bits = bitCast<UInts>(
      smaller(larger(larger(largest[0], largest[1]), larger(largest[2], largest[3])), finite));
    return bitCast<Ints>(bits == 0 ? bits : (bits >> Traits::kMantissaBits) + 1);
  }

  static VKERN_INLINE void forward(const Values (&values)[N], Ints exponent, UInts (&coded)[N])
  {
    UInts block[N];
    quantize(values, exponent, block);
    VKERN_UNROLL
    for (int axis = 0; axis < Dims; ++axis)
    {
      liftAlong<forwardLift>(axis, block);
    }
    VKERN_UNROLL
    for (int rank = 0; rank < N; ++rank)
    {
      coded[rank] = (block[zfp::coefficientAt<Dims>(rank)] + kNegabinary) ^ kNegabinary;
    }
  }

  static VKERN_INLINE void inverse(const UInts (&coded)[N], Ints exponent, Values (&values)[N])
  {
    UInts block[N];
    VKERN_UNROLL
    for (int rank = 0; rank < N; ++rank)
    {
      block[zfp::coefficientAt<Dims>(rank)] = (coded[rank] ^ kNegabinary) - kNegabinary;
    }
    VKERN_UNROLL
    for (int axis = Dims - 1; axis >= 0; --axis)
    {
      liftAlong<inverseLift>(axis, block);
    }
    dequantize(block, exponent, values);
  }

private:
  /// The bits that have a negative weight in base -2.
  static constexpr auto kNegabinary = static_cast<typename Traits::UInt>(0xaaaaaaaaaaaaaaaa);

  /// The biased exponent at which values and their integers are equal. Two bits are headroom.
  static constexpr int kUnitExponent = Traits::kExponentBias + Traits::kPlanes - 2;

  /// A power of two as two factors, because for very small blocks it lies outside Scalar's range.
  struct Scale
  {
    VKERN_INLINE explicit Scale(Ints power)
      : first(powerOfTwo(power >> 1))
      , second(powerOfTwo(power - (power >> 1)))
    {
    }

    static VKERN_INLINE Values powerOfTwo(Ints power)
    {
      return bitCast<Values>((power + Traits::kExponentBias) << Traits::kMantissaBits);
    }

    VKERN_INLINE Values operator()(Values value) const { return value * first * second; }

    Values first;
    Values second;
  };

  static VKERN_INLINE void quantize(const Values (&values)[N], Ints exponent, UInts (&block)[N])
  {
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      if constexpr (Traits::kFloating)
      {
        block[i] = bitCast<UInts>(convert<Ints>(Scale(kUnitExponent - exponent)(values[i])));
      }
      else
      {
        block[i] = bitCast<UInts>(values[i]);
      }
    }
  }

  static VKERN_INLINE void dequantize(const UInts (&block)[N], Ints exponent, Values (&values)[N])
  {
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      values[i] = convert<Values>(bitCast<Ints>(block[i]));
      if constexpr (Traits::kFloating)
      {
        values[i] = Scale(exponent - kUnitExponent)(values[i]);
      }
    }
    if constexpr (Traits::kFloating)
    {
      keepFinite(exponent, values);
    }
  }

  /// The coding error can push values near the type's maximum over it.
  static VKERN_INLINE void keepFinite(Ints exponent, Values (&values)[N])
  {
    if (anyLane(exponent >= 2 * Traits::kExponentBias))
    {
      const Values highest = splat<Values>(std::numeric_limits<Scalar>::max());
      VKERN_UNROLL
      for (int i = 0; i < N; ++i)
      {
        values[i] = larger(smaller(values[i], highest), -highest);
      }
    }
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
