// Computes binary logarithms and powers from the basic operations alone. Every target rounds those
// alike, which is not so for the functions of the maths libraries.
#pragma once

#include "pyramid/prediction/LaneArray.h"

#include <limits>

VKERN_TARGET_BEGIN

namespace pyramid
{

template <class Real>
inline constexpr int kMantissaBits = std::numeric_limits<Real>::digits - 1;

template <class Real>
inline constexpr int kExponentBias = std::numeric_limits<Real>::max_exponent - 1;

/// Adding this rounds a much smaller number to a whole one, which the sum's low bits then hold.
template <class Real>
inline constexpr Real kRounder = sizeof(Real) == 4 ? 0x1.8p23 : 0x1.8p52;

template <class Real>
VKERN_INLINE Reals<Real> rounded(Reals<Real> value)
{
  return (value + kRounder<Real>)-kRounder<Real>;
}

/// These convert small whole numbers, which AVX2 and the GPU do faster this way.
template <class Real>
VKERN_INLINE Ints<Real> toInt(Reals<Real> value)
{
  return bitCast<Ints<Real>>(value + kRounder<Real>) - bitCast<IntOf<Real>>(Real{ kRounder<Real> });
}

template <class Real>
VKERN_INLINE Reals<Real> toReal(Ints<Real> value)
{
  return bitCast<Reals<Real>>(value + bitCast<IntOf<Real>>(Real{ kRounder<Real> })) -
    kRounder<Real>;
}

/// The result must be a normal number.
template <class Real>
VKERN_INLINE Reals<Real> powerOfTwo(Ints<Real> exponent)
{
  return bitCast<Reals<Real>>((exponent + kExponentBias<Real>) << kMantissaBits<Real>);
}

/// `value` must be positive and normal.
template <class Real>
VKERN_INLINE Reals<Real> log2Of(Reals<Real> value)
{
  constexpr int kTerms = sizeof(Real) == 4 ? 4 : 10;
  const Ints<Real> bits = bitCast<Ints<Real>>(value);
  const Ints<Real> exponent =
    (bits - bitCast<IntOf<Real>>(Real(0.7071067811865476))) >> kMantissaBits<Real>;
  const auto mantissa =
    bitCast<Reals<Real>>(bits - exponent * (IntOf<Real>{ 1 } << kMantissaBits<Real>));

  // The natural logarithm is twice the inverse hyperbolic tangent of this.
  const Reals<Real> tangent = (mantissa - 1) / (mantissa + 1);
  Reals<Real> sum{};
  VKERN_UNROLL
  for (int term = kTerms - 1; term >= 0; --term)
  {
    sum = fused<Real>(
      sum, tangent * tangent, splat<Reals<Real>>(Real(2.8853900817779268 / (2 * term + 1))));
  }
  return toReal<Real>(exponent) + tangent * sum;
}

template <class Real>
VKERN_INLINE Reals<Real> exp2Of(Reals<Real> value)
{
  constexpr int kTerms = sizeof(Real) == 4 ? 7 : 13;
  const Reals<Real> limit = splat<Reals<Real>>(Real(kExponentBias<Real>));
  const Reals<Real> whole = rounded<Real>(smaller(limit, larger(1 - limit, value)));
  const Reals<Real> rest = (value - whole) * Real(0.6931471805599453);
  Reals<Real> sum = splat<Reals<Real>>(Real{ 1 });
  VKERN_UNROLL
  for (int term = kTerms; term > 0; --term)
  {
    sum = fused<Real>(sum, rest * Real(1.0 / term), splat<Reals<Real>>(Real{ 1 }));
  }
  return sum * powerOfTwo<Real>(toInt<Real>(whole));
}

} // namespace pyramid

VKERN_TARGET_END
