// Defines the operators that reductions, projections and scans share, on both back ends. Each is
// the state of a run of values: it starts empty, and add() extends it by one sample or by the run
// after it.
#pragma once

#include "reduce/Operand.h"
#include "simd/Lanes.h"

#include <limits>

VKERN_TARGET_BEGIN

/// WideOf and NarrowOf are number types that hold every value of T. The CPU computes in lanes of 64
/// bits alone, so that any comparison can choose among any values. A GPU thread saves by being
/// narrow.
template <class T>
using WideOf = std::conditional_t<std::is_floating_point_v<T>, double,
  std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

template <class T>
using NarrowOf = std::conditional_t<kTarget != Target::Gpu, WideOf<T>,
  std::conditional_t<std::is_floating_point_v<T>, T,
    std::conditional_t<(sizeof(T) < 4), std::int32_t, WideOf<T>>>>;

template <int Width>
using Counts = Lanes<std::conditional_t<kTarget == Target::Gpu, std::int32_t, std::int64_t>, Width>;

template <int Width>
using Reals = Lanes<double, Width>;

template <int Width>
using Truths = std::conditional_t<Width == 1, bool, Lanes<std::int64_t, Width>>;

template <class Number, int Width>
struct Sample
{
  Lanes<Number, Width> value;
  Truths<Width> isPresent;
  Counts<Width> place{};
  Reals<Width> weight{};
  Reals<Width> passed{}; // the part of the weight that lies behind the place
};

template <class Number>
inline constexpr Number kHighest =
  std::numeric_limits<Number>::has_infinity ? std::numeric_limits<Number>::infinity()
                                            : std::numeric_limits<Number>::max();

inline constexpr double kNan = std::numeric_limits<double>::quiet_NaN();

/// Tells whether each value is a number, and too small to be a sentinel.
template <class Number, class V>
VKERN_INLINE auto isOrdinaryIn(const reduce::Operand& operand, V value)
{
  if constexpr (std::is_floating_point_v<Number>)
  {
    return magnitude(value) < operand.smallestSentinel.as<Number>();
  }
  else
  {
    return value < operand.smallestSentinel.as<Number>();
  }
}

/// Tells whether isOrdinaryIn() holds for the first `Length` values.
template <class Number, int Length, class Values>
VKERN_INLINE bool areOrdinaryIn(const reduce::Operand& operand, const Values& values)
{
  bool all = true;
  VKERN_UNROLL
  for (int index = 0; index < Length; ++index)
  {
    all &= isOrdinaryIn<Number>(operand, values[index]);
  }
  return all;
}

/// Turns the order of numbers around, or leaves it, so that one operator finds either extreme.
template <class Number>
struct Order
{
  VKERN_INLINE explicit Order(bool isTurned)
    : turn(isTurned ? static_cast<Number>(-1) : std::is_floating_point_v<Number>)
  {
  }

  template <class V>
  VKERN_INLINE V operator()(V value) const
  {
    if constexpr (std::is_floating_point_v<Number>)
    {
      return value * turn;
    }
    else
    {
      return value ^ turn;
    }
  }

  Number turn;
};

/// Sums floating values in double and integers exactly. 64-bit integers take a second word.
template <class Number, int Width,
  bool HasTwoWords = std::is_integral_v<Number> && sizeof(Number) == 8>
struct Total
{
  using Value = Lanes<WideOf<Number>, Width>;

  VKERN_INLINE void add(const Sample<Number, Width>& sample)
  {
    sum += convert<Value>(sample.isPresent ? sample.value : decltype(sample.value){});
  }
  VKERN_INLINE void add(const Total& later) { sum += later.sum; }

  VKERN_INLINE Value value() const { return sum; }
  VKERN_INLINE Truths<Width> overflows() const { return Truths<Width>{}; }
  VKERN_INLINE auto exact() const { return sum; }

  Value sum{};
};

template <class Number, int Width>
struct Total<Number, Width, true>
{
  using Value = Lanes<Number, Width>;
  using Word = Lanes<std::uint64_t, Width>;

  VKERN_INLINE static Word extensionOf(Value value)
  {
    return std::is_signed_v<Number> ? convert<Word>(value >> 63) : Word{};
  }

  VKERN_INLINE void add(const Sample<Number, Width>& sample)
  {
    const Value value = sample.isPresent ? sample.value : Value{};
    add(Total{ convert<Word>(value), extensionOf(value) });
  }

  VKERN_INLINE void add(const Total& later)
  {
    low += later.low;
    high += low < later.low ? later.high + 1 : later.high;
  }

  VKERN_INLINE Value value() const { return convert<Value>(low); }
  VKERN_INLINE Truths<Width> overflows() const { return high != extensionOf(value()); }
  VKERN_INLINE __int128 exact() const
  {
    return static_cast<__int128>(static_cast<unsigned __int128>(high) << 64 | low);
  }

  Word low{};
  Word high{};
};

/// Keeps the least value, and the first place that has it. Runs may be added in any order.
template <class Number, int Width>
struct Least
{
  using Value = Lanes<Number, Width>;
  static constexpr Number kNone =
    std::is_floating_point_v<Number> ? std::numeric_limits<Number>::quiet_NaN() : kHighest<Number>;

  /// Tells whether `other` beats the least value so far. Any value does while there is none.
  VKERN_INLINE Truths<Width> yieldsTo(Value other) const
  {
    if constexpr (std::is_floating_point_v<Number>)
    {
      return !(other >= value);
    }
    else if constexpr (sizeof(Number) == 4)
    {
      return other < value; // they hold narrower types, so none is kNone
    }
    else
    {
      return (other < value) | isEmpty();
    }
  }

  VKERN_INLINE void add(const Sample<Number, Width>& sample)
  {
    take(sample.isPresent & yieldsTo(sample.value), sample.value, sample.place);
  }

  VKERN_INLINE void add(const Least& other)
  {
    const Truths<Width> isEarlierTie = (other.value == value) & (other.place < place);
    take((other.place >= 0) & (yieldsTo(other.value) | isEarlierTie), other.value, other.place);
  }

  VKERN_INLINE void take(Truths<Width> wins, Value winner, Counts<Width> at)
  {
    value = wins ? winner : value;
    place = wins ? at : place;
  }

  VKERN_INLINE Truths<Width> isEmpty() const { return place < 0; }

  Value value = kNone - Value{};
  Counts<Width> place = Counts<Width>{} - 1;
};

template <int Width>
struct Count
{
  VKERN_INLINE void add(Truths<Width> counts) { count = counts ? count + 1 : count; }
  VKERN_INLINE void add(const Count& later) { count += later.count; }

  Counts<Width> count{};
};

template <class Number, int Width>
VKERN_INLINE Truths<Width> liesWithin(
  const Sample<Number, Width>& sample, const reduce::Bounds& bounds)
{
  const auto lowest = bounds.lowest.as<Number>();
  const auto highest = bounds.highest.as<Number>();
  return sample.isPresent & (sample.value >= lowest) & (sample.value <= highest);
}

/// Names an operator and its numbers, for any width.
template <template <class, int> class Operator, class Of>
struct OperatorKind
{
  using Number = Of;

  template <int Width>
  using State = Operator<Of, Width>;
};

/// Calls `function` with a zero of `type`, which is a type that results in a wide Number are stored
/// as.
template <class Number, class Function>
VKERN_INLINE void visitResultType(ScalarType type, Function function)
{
  if constexpr (std::is_floating_point_v<Number>)
  {
    visitAmong<float, double>(type, function);
  }
  else if constexpr (std::is_signed_v<Number>)
  {
    visitAmong<std::int64_t, std::int32_t, std::int16_t, std::int8_t>(type, function);
  }
  else
  {
    visitAmong<std::uint64_t, std::uint32_t, std::uint16_t, std::uint8_t>(type, function);
  }
}

/// Calls `function` with a zero of `type`, which is a type that is read as a wide Number.
template <class Number, class Function>
VKERN_INLINE void visitInputType(ScalarType type, Function function)
{
  if constexpr (std::is_floating_point_v<Number>)
  {
    visitAmong<float, double, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, std::int8_t,
      std::uint32_t, std::int64_t, std::uint64_t>(type, function);
  }
  else
  {
    visitResultType<Number>(type, function);
  }
}

VKERN_TARGET_END
