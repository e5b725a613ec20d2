// Defines the operations of a scan, for both back ends. Each state has a result(), and tells
// whether that raises the operation's alarm. Its members have 64 bits, so that it can pass between
// ranks whatever their back ends.
#pragma once

#include "reduce/Operators.h"
#include "scan/ScanKernels.h"

VKERN_TARGET_BEGIN

using reduce::Lines;
using reduce::Operation;

/// Names what an operation takes beside the values.
enum class Extra : std::uint8_t
{
  None,
  Lengths,
  Factors // in the samples' weights
};

template <class Number, int Width>
struct RunningSum
{
  static constexpr Extra kExtra = Extra::None;
  static constexpr reduce::Alarm kAlarm = reduce::kOverflow;

  VKERN_INLINE void add(const Sample<Number, Width>& sample, const Lines& /*lines*/)
  {
    total.add(sample);
  }
  VKERN_INLINE void add(const RunningSum& later) { total.add(later.total); }
  VKERN_INLINE auto result(const Lines& /*lines*/) const { return total.value(); }
  VKERN_INLINE Truths<Width> isAlarming() const { return total.overflows(); }

  Total<Number, Width> total;
};

/// Keeps the least or the greatest value so far. Of equal values it keeps the earlier, which tells
/// the two zeros apart.
template <class Number, int Width>
struct RunningExtreme
{
  using Value = Lanes<Number, Width>;
  static constexpr Extra kExtra = Extra::None;
  static constexpr reduce::Alarm kAlarm = reduce::kOverflow;

  VKERN_INLINE void add(const Sample<Number, Width>& sample, const Lines& lines)
  {
    const Value value = Order<Number>(lines.operation == Operation::Max)(sample.value);
    add(RunningExtreme{ sample.isPresent ? value : splat<Value>(kHighest<Number>) });
  }

  VKERN_INLINE void add(const RunningExtreme& later)
  {
    least = later.least < least ? later.least : least;
  }

  VKERN_INLINE Value result(const Lines& lines) const
  {
    const Value value = Order<Number>(lines.operation == Operation::Max)(least);
    if constexpr (std::is_floating_point_v<Number>)
    {
      return value;
    }
    // Before the first value stands the end of the array's own type, not that of a Number.
    return smaller(larger(value, splat<Value>(lines.range.lowest.as<Number>())),
      splat<Value>(lines.range.highest.as<Number>()));
  }

  VKERN_INLINE Truths<Width> isAlarming() const { return Truths<Width>{}; }

  Value least = Value{} + kHighest<Number>;
};

/// Integrates up to the last value's place, which for points lies short of all that the value
/// stands for.
template <class Number, int Width>
struct RunningIntegral
{
  using Real = Reals<Width>;
  using Flag = Lanes<std::int64_t, Width>;
  static constexpr Extra kExtra = Extra::Lengths;
  static constexpr reduce::Alarm kAlarm = reduce::kOverflow;

  VKERN_INLINE void add(const Sample<double, Width>& sample, const Lines& lines)
  {
    // Between the axes of one scan a gap is a zero, so that their order does not matter.
    const Real value = sample.isPresent ? sample.value : Real{};
    const Flag one = Flag{} + 1;
    add(RunningIntegral{ sample.weight * value, sample.passed == 0 ? Real{} : sample.passed * value,
      sample.isPresent    ? one
        : lines.keepsGaps ? Flag{}
                          : one });
  }

  VKERN_INLINE void add(const RunningIntegral& later)
  {
    reached = later.hasValue != 0 ? whole + later.reached : reached;
    whole += later.whole;
    hasValue |= later.hasValue;
  }

  VKERN_INLINE Real result(const Lines& /*lines*/) const { return reached; }
  VKERN_INLINE Truths<Width> isAlarming() const { return Truths<Width>{}; }

  Real whole{};
  Real reached{};
  Flag hasValue{};
};

/// Holds a product in double. Grouping its factors freely is safe while no run of them grows far:
/// then no part overflows, and no part that has underflowed matters again.
template <int Width>
struct Growth
{
  using Real = Reals<Width>;
  static constexpr double kLargestSafe = 0x1p200;

  VKERN_INLINE static Growth by(Real factor) { return { factor, Real{} + 1 }; }

  VKERN_INLINE void add(const Growth& later)
  {
    const Real through = steepest * magnitude(later.product);
    steepest = through > later.steepest ? through : later.steepest;
    product *= later.product;
  }

  VKERN_INLINE Truths<Width> isUnsafe() const { return steepest > kLargestSafe; }

  Real product = Real{} + 1;
  Real steepest = Real{} + 1; // the largest magnitude of any run that ends here
};

template <class Number, int Width>
struct RunningProduct
{
  using Real = Reals<Width>;
  static constexpr Extra kExtra = Extra::None;
  static constexpr reduce::Alarm kAlarm = reduce::kUnstable;

  VKERN_INLINE void add(const Sample<double, Width>& sample, const Lines& /*lines*/)
  {
    growth.add(Growth<Width>::by(sample.isPresent ? sample.value : splat<Real>(1.0)));
  }

  VKERN_INLINE void add(const RunningProduct& later) { growth.add(later.growth); }
  VKERN_INLINE Real result(const Lines& /*lines*/) const { return growth.product; }
  VKERN_INLINE Truths<Width> isAlarming() const { return growth.isUnsafe(); }

  Growth<Width> growth;
};

/// The product wraps around, and has overflowed if it is far from the same product in double.
template <class Number, int Width>
struct RunningWholeProduct
{
  using Real = Reals<Width>;
  using Word = Lanes<std::uint64_t, Width>;
  using Value = Lanes<Number, Width>;
  static constexpr Extra kExtra = Extra::None;
  static constexpr reduce::Alarm kAlarm = reduce::kOverflow;
  static constexpr double kFarBeyond = 0x1p100;

  VKERN_INLINE void add(const Sample<Number, Width>& sample, const Lines& /*lines*/)
  {
    const Value factor = sample.isPresent ? sample.value : Value{} + 1;
    add(RunningWholeProduct{ convert<Word>(factor), convert<Real>(factor) });
  }

  VKERN_INLINE void add(const RunningWholeProduct& later)
  {
    wrapped *= later.wrapped;
    rounded *= later.rounded;
    rounded = magnitude(rounded) > kFarBeyond ? splat<Real>(kFarBeyond) : rounded;
  }

  VKERN_INLINE Value result(const Lines& /*lines*/) const { return convert<Value>(wrapped); }
  VKERN_INLINE Truths<Width> isAlarming() const
  {
    return magnitude(convert<Real>(convert<Value>(wrapped)) - rounded) > 0x1p62;
  }

  Word wrapped = Word{} + 1;
  Real rounded = Real{} + 1;
};

/// Computes y[i] = x[i] + w[i] * y[i - 1]. A run of steps maps y to value + growth * y.
template <class Number, int Width>
struct Recurrence
{
  using Real = Reals<Width>;
  static constexpr Extra kExtra = Extra::Factors;
  static constexpr reduce::Alarm kAlarm = reduce::kUnstable;

  VKERN_INLINE void add(const Sample<double, Width>& sample, const Lines& /*lines*/)
  {
    add(Recurrence{ Growth<Width>::by(sample.isPresent ? sample.weight : splat<Real>(1.0)),
      sample.isPresent ? sample.value : Real{} });
  }

  VKERN_INLINE void add(const Recurrence& later)
  {
    // Zero beats infinity. The GPU leaves that to the sequential run that its NaN will ask for.
    const Real weight = later.growth.product;
    const Real carried = multiplyAdd(weight, value, later.value);
    const Truths<Width> isCut = (weight == 0) | (value == 0);
    value = kTarget == Target::Gpu ? carried : isCut ? later.value : carried;
    growth.add(later.growth);
  }

  VKERN_INLINE Real result(const Lines& /*lines*/) const { return value; }
  VKERN_INLINE Truths<Width> isAlarming() const
  {
    const Truths<Width> isModerate = magnitude(value) < 0x1p800;
    return growth.isUnsafe() | !isModerate;
  }

  Growth<Width> growth;
  Real value{};
};

/// Returns what stands in a result where the input is missing: NaN, or as a rule the integer that
/// was there.
template <class Number, int Width>
VKERN_INLINE Lanes<Number, Width> gapFor(const Sample<Number, Width>& sample, const Lines& lines)
{
  if constexpr (std::is_floating_point_v<Number>)
  {
    return splat<Reals<Width>>(kNan);
  }
  else
  {
    return lines.hasLargestInGaps ? splat<Lanes<Number, Width>>(kHighest<Number>) : sample.value;
  }
}

/// Adds the sample to the state, and returns the scan's result at its place.
template <class State, class Number, int Width>
VKERN_INLINE Lanes<Number, Width> advance(
  State& state, const Sample<Number, Width>& sample, const Lines& lines, Truths<Width>& isAlarming)
{
  const Lanes<Number, Width> before = state.result(lines);
  const Truths<Width> wasAlarming = state.isAlarming();
  state.add(sample, lines);
  const Truths<Width> isReported = lines.keepsGaps ? sample.isPresent : Reals<Width>{} == 0;
  isAlarming |= isReported & (lines.isExclusive ? wasAlarming : state.isAlarming());
  const Lanes<Number, Width> result = lines.isExclusive ? before : state.result(lines);
  return isReported ? result : gapFor(sample, lines);
}

/// Calls `function` with the kind of the lines' operator.
template <class Function>
void visitScanner(const Lines& lines, Function function)
{
  visit(lines.operand.values.type,
    [&](auto zero)
    {
      using Number = WideOf<decltype(zero)>;
      switch (lines.operation)
      {
        case Operation::Sum:
          return function(OperatorKind<RunningSum, Number>{});
        case Operation::Integral:
          return function(OperatorKind<RunningIntegral, double>{});
        case Operation::SumProduct:
          return function(OperatorKind<Recurrence, double>{});
        case Operation::Product:
          return function(std::conditional_t<std::is_floating_point_v<Number>,
            OperatorKind<RunningProduct, Number>, OperatorKind<RunningWholeProduct, Number>>{});
        default:
          return function(OperatorKind<RunningExtreme, Number>{});
      }
    });
}

VKERN_TARGET_END
