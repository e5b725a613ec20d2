// How the GPU's scans read and write: a thread takes a run of values that lie a fixed distance
// apart, while its neighbours take those beside them. The type is chosen as the kernel runs, which
// a scan has the time for, and which saves a kernel for each type.
#pragma once

#include "scan/Scanners.h"

VKERN_TARGET_BEGIN

struct Run
{
  Index3 start;
  int step;  // along the first axis
  int count; // of values; it may exceed the length of a batch, or be negative
};

/// Returns a bit for each value that is present.
template <class Number, int Length>
VKERN_INLINE unsigned loadRun(
  const reduce::Operand& operand, const Run& run, Number (&values)[Length], bool& sawSuspect)
{
  const Index offset = operand.values.offsetOf(run.start);
  const Index jump = run.step * operand.values.stride[0];
  bool isOdd = false;
  onInputType<Number>(operand.values.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      const T* next = static_cast<const T*>(operand.values.data) + offset;
      T loaded[Length];
      VKERN_UNROLL
      for (int index = 0; index < Length; ++index, next += jump)
      {
        loaded[index] = index < run.count ? *next : T{};
      }
      VKERN_UNROLL
      for (int index = 0; index < Length; ++index)
      {
        values[index] = loaded[index]; // NOLINT(bugprone-signed-char-misuse)
        if constexpr (std::is_floating_point_v<T>)
        {
          isOdd |= !(magnitude(loaded[index]) < static_cast<T>(reduce::kSmallestSuspect));
        }
      }
    });

  unsigned present = (1U << max(min(run.count, Length), 0)) - 1;
  VKERN_ROLLED
  for (int fill = 0; fill < operand.fillCount; ++fill)
  {
    VKERN_UNROLL
    for (int index = 0; index < Length; ++index)
    {
      present &= values[index] == operand.fills[fill].as<Number>() ? ~(1U << index) : ~0U;
    }
  }
  if (operand.flags.data)
  {
    const auto* flags = operand.flags.at<std::uint8_t>(run.start);
    VKERN_UNROLL_ON_GPU(4)
    for (int index = 0; index < min(run.count, Length); ++index)
    {
      present &= flags[index * run.step * operand.flags.stride[0]] & operand.missingBits
        ? ~(1U << index)
        : ~0U;
    }
  }
  if constexpr (std::is_floating_point_v<Number>)
  {
    if (isOdd && !operand.takesNan)
    {
      VKERN_UNROLL
      for (int index = 0; index < Length; ++index)
      {
        present &= isnan(values[index]) ? ~(1U << index) : ~0U;
        sawSuspect |=
          (present >> index & 1) && magnitude(values[index]) >= reduce::kSmallestSuspect;
      }
    }
  }
  return present;
}

template <class Number, int Length>
VKERN_INLINE void storeRun(const View& result, const Run& run, const Number (&values)[Length])
{
  const Index offset = result.offsetOf(run.start);
  const Index jump = run.step * result.stride[0];
  onResultType<Number>(result.type,
    [&](auto zero)
    {
      auto* next = static_cast<decltype(zero)*>(result.data) + offset;
      VKERN_UNROLL
      for (int index = 0; index < Length; ++index, next += jump)
      {
        if (index < run.count)
        {
          *next = values[index];
        }
      }
    });
}

template <class State, class Number>
VKERN_INLINE Sample<Number, 1> sampleAt(
  const Lines& lines, Index place, Number value, double factor, bool isPresent)
{
  if constexpr (State::kExtra == Extra::Lengths)
  {
    place = min(place, lines.lengths.lastPlace);
    return { value, isPresent, 0, lines.lengths.at(place), lines.passed.at(place) };
  }
  return { value, isPresent, 0, factor };
}

template <class State>
VKERN_INLINE void raiseAlarms(const Lines& lines, bool sawSuspect, bool isAlarming)
{
  const reduce::Alarms alarms =
    (sawSuspect ? reduce::kSentinelSized : 0) | (isAlarming ? State::kAlarm : 0);
  if (alarms)
  {
    atomicOr(lines.alarms, alarms);
  }
}

/// The scan operator that CUB's primitives take.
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
