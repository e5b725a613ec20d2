// Reads and writes values for the GPU's scans. A thread takes a run of values that lie a fixed
// distance apart, while its neighbours take the values beside them. The type is chosen as the
// kernel runs, which a scan has the time for, and which saves a kernel for each type.
#pragma once

#include "scan/Scanners.h"

VKERN_TARGET_BEGIN

struct StridedRun
{
  Index3 start;
  int step;  // along the first axis
  int count; // of values; it may exceed the length of a batch, or be negative

  VKERN_INLINE StridedRun from(int index) const
  {
    return { { start[0] + index * step, start[1], start[2] }, step, count - index };
  }
};

/// Calls `take` with the number and the value of each entry. Values beyond the run's count are
/// zero.
template <class Number, int Length, class Take>
VKERN_INLINE void loadRun(const View& view, const StridedRun& run, Take take)
{
  const Index offset = view.offsetOf(run.start);
  const Index jump = run.step * view.stride[0];
  visitInputType<Number>(view.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      const T* next = static_cast<const T*>(view.data) + offset;
      T loaded[Length];
      VKERN_UNROLL
      for (int index = 0; index < Length; ++index, next += jump)
      {
        loaded[index] = index < run.count ? *next : T{};
      }
      VKERN_UNROLL
      for (int index = 0; index < Length; ++index)
      {
        take(index, static_cast<Number>(loaded[index])); // NOLINT(bugprone-signed-char-misuse)
      }
    });
}

/// Stores a run of results, which `valueAt` returns by their numbers.
template <class Number, int Length, class ValueAt>
VKERN_INLINE void storeRun(const View& result, const StridedRun& run, ValueAt valueAt)
{
  const Index offset = result.offsetOf(run.start);
  const Index jump = run.step * result.stride[0];
  const auto storeAs = [&](auto zero)
  {
    auto* next = static_cast<decltype(zero)*>(result.data) + offset;
    VKERN_UNROLL
    for (int index = 0; index < Length; ++index, next += jump)
    {
      if (index < run.count)
      {
        *next = valueAt(index);
      }
    }
  };
  if constexpr (std::is_same_v<Number, float>)
  {
    storeAs(float{});
  }
  else
  {
    visitResultType<Number>(result.type, storeAs);
  }
}

/// Holds neighbouring values of one line, while a thread scans them.
template <class Stored>
struct Group
{
  static constexpr int kLength = 8;

  /// Tells whether no value is NaN or could be a sentinel.
  VKERN_INLINE bool isOrdinary(const reduce::Operand& operand) const
  {
    // Integers of 8 and 16 bits have no sentinel, and all threads skip the comparisons together.
    const bool mayBeOdd =
      std::is_floating_point_v<Stored> || operand.smallestSentinel.real < kSmallestSentinel;
    return !mayBeOdd || areOrdinaryIn<Stored, kLength>(operand, values);
  }

  /// Returns a bit for each value that is present. The values are the first ones of `run`.
  VKERN_INLINE unsigned presence(
    const reduce::Operand& operand, const StridedRun& run, bool& sawSuspect) const
  {
    const int count = max(min(run.count, kLength), 0);
    unsigned present = (1U << count) - 1;
    VKERN_ROLLED
    for (int fill = 0; fill < operand.fillCount; ++fill)
    {
      VKERN_UNROLL
      for (int index = 0; index < kLength; ++index)
      {
        present &= values[index] == operand.fills[fill].as<Stored>() ? ~(1U << index) : ~0U;
      }
    }
    VKERN_ROLLED
    for (int index = 0; operand.flags.data && index < count; ++index)
    {
      const std::uint8_t flags = *operand.flags.at<std::uint8_t>(run.from(index).start);
      present &= flags & operand.missingBits ? ~(1U << index) : ~0U;
    }
    VKERN_UNROLL
    for (int index = 0; index < kLength; ++index)
    {
      if constexpr (std::is_floating_point_v<Stored>)
      {
        present &= isnan(values[index]) && !operand.takesNan ? ~(1U << index) : ~0U;
      }
      sawSuspect |= (present >> index & 1) && !isOrdinaryIn<Stored>(operand, values[index]);
    }
    return present;
  }

  alignas(16) Stored values[kLength];
};

/// Walks a thread's state over groups of values.
template <class Kind, class Stored>
struct GroupScanner
{
  using Number = typename Kind::Number;
  using State = typename Kind::template State<1>;
  static constexpr int kLength = Group<Stored>::kLength;
  static constexpr bool kHasFactors = State::kExtra == Extra::Factors;

  /// Replaces `values` by their results if WantsResults. They are the first of `run`, and lie from
  /// `place` on in their line. A new line begins after `room` of them, and then after each
  /// `period`.
  template <bool WantsResults>
  VKERN_INLINE void scan(const Lines& lines, const StridedRun& run, Index place, int room,
    int period, Group<Stored>& values, const Group<Stored>& factors)
  {
    const auto add = [&](int index, bool isPresent, double length, double passed)
    {
      const Sample<Number, 1> sample{ values.values[index], isPresent, 0,
        kHasFactors ? factors.values[index] : length, passed };
      if constexpr (WantsResults)
      {
        values.values[index] = static_cast<Stored>(advance(state, sample, lines, isAlarming));
      }
      else
      {
        state.add(sample, lines);
      }
    };
    const bool isPlain = min(run.count, room) >= kLength && !lines.operand.hasMarks() &&
      values.isOrdinary(lines.operand) &&
      (!kHasFactors || (!lines.factors.hasMarks() && factors.isOrdinary(lines.factors))) &&
      (State::kExtra != Extra::Lengths || !lines.lengths.table);
    if (__all_sync(__activemask(), isPlain))
    {
      VKERN_UNROLL
      for (int index = 0; index < kLength; ++index)
      {
        add(index, true, lines.lengths.inRun(place, index, kLength),
          lines.passed.inRun(place, index, kLength));
      }
      state = room == kLength ? State{} : state;
      return;
    }
    const unsigned present = values.presence(lines.operand, run, sawSuspect) &
      (kHasFactors ? factors.presence(lines.factors, run, sawSuspect) : ~0U);
    VKERN_UNROLL
    for (int index = 0; index < kLength; ++index)
    {
      const Index at = min(place, lines.lengths.lastPlace);
      constexpr bool kHasLengths = State::kExtra == Extra::Lengths;
      add(index, present >> index & 1, kHasLengths ? lines.lengths.at(at) : 0,
        kHasLengths ? lines.passed.at(at) : 0);
      const bool endsLine = --room == 0;
      state = endsLine ? State{} : state;
      place = endsLine ? 0 : place + 1;
      room = endsLine ? period : room;
    }
  }

  VKERN_INLINE void raiseAlarms(const Lines& lines) const
  {
    const reduce::Alarms alarms =
      (sawSuspect ? reduce::kSentinelSized : 0) | (isAlarming ? State::kAlarm : 0);
    if (alarms)
    {
      atomicOr(lines.alarms, alarms);
    }
  }

  State state;
  bool sawSuspect = false;
  bool isAlarming = false;
};

/// Joins two states, as the scan operator that CUB's primitives take.
struct Followed
{
  template <class State>
  VKERN_INLINE State operator()(State earlier, const State& later) const
  {
    earlier.add(later);
    return earlier;
  }
};

VKERN_TARGET_END
