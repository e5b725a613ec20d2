// Defines the operations of a projection, for both back ends. Runs may be added in any order.
#pragma once

#include "reduce/Operators.h"
#include "reduce/ProjectionKernels.h"

VKERN_TARGET_BEGIN

using reduce::Lines;
using reduce::Operation;

template <class Number>
VKERN_INLINE void storeResult(
  const Lines& lines, const Index3& position, Number value, bool isEmpty)
{
  if constexpr (std::is_floating_point_v<Number>)
  {
    visitResultType<double>(lines.result.type,
      [&](auto zero) { *lines.result.at<decltype(zero)>(position) = isEmpty ? kNan : value; });
  }
  else
  {
    visitAmong<std::int64_t, std::int32_t, std::int16_t, std::int8_t, std::uint64_t, std::uint32_t,
      std::uint16_t, std::uint8_t>(
      lines.result.type, [&](auto zero) { *lines.result.at<decltype(zero)>(position) = value; });
    *lines.isEmpty.at<std::uint8_t>(position) = isEmpty;
  }
}

/// An integer line without values gives the first fill value, or zero.
template <class Number>
VKERN_INLINE void storeValue(const Lines& lines, const Index3& position, Number value, bool isEmpty)
{
  storeResult(lines, position, isEmpty ? lines.operand.fills[0].as<Number>() : value, isEmpty);
}

/// Stores the members of a state, widened to 64 bits.
template <class... Member>
VKERN_INLINE reduce::Alarms handOver(const Lines& lines, const Index3& position, Member... members)
{
  auto* word = lines.result.at<std::uint64_t>(position);
  const auto store = [&](auto wide) { memcpy(word++, &wide, sizeof(wide)); };
  (store(static_cast<WideOf<Member>>(members)), ...);
  return 0;
}

/// Computes Sum and Mean, or with weights, Integral.
template <class Number, int Width, bool IsWeighted>
struct Summing
{
  static constexpr bool kIsWeighted = IsWeighted;

  VKERN_INLINE void add(Sample<Number, Width> sample, const Lines& /*lines*/)
  {
    if constexpr (IsWeighted)
    {
      sample.value *= sample.weight;
    }
    total.add(sample);
    present.add(sample.isPresent);
  }

  VKERN_INLINE void add(const Summing& other)
  {
    total.add(other.total);
    present.add(other.present);
  }

  VKERN_INLINE reduce::Alarms deliver(const Lines& lines, const Index3& position) const
  {
    if (lines.handsOver)
    {
      if constexpr (std::is_floating_point_v<Number>)
      {
        return handOver(lines, position, total.value(), present.count);
      }
      else
      {
        const auto high = static_cast<std::int64_t>(static_cast<__int128>(total.exact()) >> 64);
        return handOver(lines, position, total.value(), high, present.count);
      }
    }
    if (lines.operation == Operation::Mean)
    {
      storeResult(
        lines, position, static_cast<double>(total.exact()) / present.count, present.count == 0);
      return 0;
    }
    storeValue(lines, position, total.value(), present.count == 0);
    return total.overflows() ? reduce::kOverflow : 0;
  }

  Total<Number, Width> total;
  Count<Width> present;
};

template <class Number, int Width>
using Adding = Summing<Number, Width, false>;

template <class Number, int Width>
using Integrating = Summing<Number, Width, true>;

/// Computes Min, Max, ArgMin and ArgMax.
template <class Number, int Width>
struct Seeking
{
  static constexpr bool kIsWeighted = false;

  VKERN_INLINE static Order<Number> orderOf(const Lines& lines)
  {
    return Order<Number>(lines.operation == Operation::Max || lines.operation == Operation::ArgMax);
  }

  VKERN_INLINE void add(Sample<Number, Width> sample, const Lines& lines)
  {
    sample.value = orderOf(lines)(sample.value);
    least.add(sample);
  }

  VKERN_INLINE void add(const Seeking& other) { least.add(other.least); }

  VKERN_INLINE reduce::Alarms deliver(const Lines& lines, const Index3& position) const
  {
    if (lines.handsOver)
    {
      return handOver(
        lines, position, least.value, least.isEmpty() ? -1 : lines.firstIndex + least.place);
    }
    if (lines.operation == Operation::ArgMin || lines.operation == Operation::ArgMax)
    {
      storeResult(lines, position, lines.firstIndex + least.place, least.isEmpty());
    }
    else
    {
      storeValue(lines, position, orderOf(lines)(least.value), least.isEmpty());
    }
    return 0;
  }

  Least<Number, Width> least;
};

/// Computes Any and All.
template <class Number, int Width>
struct Counting
{
  static constexpr bool kIsWeighted = false;

  VKERN_INLINE void add(const Sample<Number, Width>& sample, const Lines& lines)
  {
    present.add(sample.isPresent);
    inRange.add(liesWithin(sample, lines.range));
  }

  VKERN_INLINE void add(const Counting& other)
  {
    present.add(other.present);
    inRange.add(other.inRange);
  }

  VKERN_INLINE reduce::Alarms deliver(const Lines& lines, const Index3& position) const
  {
    if (lines.handsOver)
    {
      return handOver(lines, position, present.count, inRange.count);
    }
    const bool holds =
      inRange.count > 0 && (lines.operation == Operation::Any || inRange.count == present.count);
    storeResult(lines, position, static_cast<int>(holds), present.count == 0);
    return 0;
  }

  Count<Width> present;
  Count<Width> inRange;
};

/// Calls `function` with a zero of the lines' type, and the kind of their operator.
template <class Function>
void visitProjector(const Lines& lines, Function function)
{
  visit(lines.operand.values.type,
    [&](auto zero)
    {
      using Number = NarrowOf<decltype(zero)>;
      switch (lines.operation)
      {
        case Operation::Sum:
        case Operation::Mean:
          return function(zero, OperatorKind<Adding, Number>{});
        case Operation::Integral:
          return function(zero, OperatorKind<Integrating, double>{});
        case Operation::Any:
        case Operation::All:
          return function(zero, OperatorKind<Counting, Number>{});
        default:
          return function(zero, OperatorKind<Seeking, Number>{});
      }
    });
}

VKERN_TARGET_END
