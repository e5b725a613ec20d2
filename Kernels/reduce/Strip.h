// Reads and writes values for the CPU's kernels, a strip of values at a time, widened in the L1
// cache. So types, strides, fill values and ragged ends are dealt with here, and operators see
// whole registers.
#pragma once

#include "reduce/Lines.h"
#include "reduce/Operators.h"

VKERN_TARGET_BEGIN

inline constexpr int kStripLength = 512;
inline constexpr int kStripsAhead = 3;
inline constexpr int kStripWidth = kWidth<double>;

/// Calls `visit` with the position, the index in the strip and the length of each part of a row
/// that `count` places of a lattice hold, from the place `first` on.
template <class Visit>
VKERN_INLINE void forEachRunIn(const Index3& size, Index first, int count, Visit visit)
{
  Index3 position = first < size[0] ? Index3{ first, 0, 0 } : unflatten(first, size);
  for (int done = 0; done < count;)
  {
    const int length = static_cast<int>(std::min<Index>(count - done, size[0] - position[0]));
    visit(position, done, length);
    done += length;
    const bool endsLayer = position[1] + 1 == size[1];
    position = { 0, endsLayer ? 0 : position[1] + 1, position[2] + endsLayer };
  }
}

/// Returns the largest value of an integer run, or zero. That costs nothing beside the conversion.
template <class From, class To>
VKERN_INLINE From convertRun(
  const From* __restrict from, Index fromStride, To* __restrict to, Index toStride, int count)
{
  const auto run = [&](auto fromStep, auto toStep)
  {
    From largest = 0;
    for (int index = 0; index < count; ++index)
    {
      const From value = from[index * fromStep];
      to[index * toStep] = static_cast<To>(value); // NOLINT(bugprone-signed-char-misuse)
      largest = std::is_integral_v<From> && value > largest ? value : largest;
    }
    return largest;
  };
  const std::integral_constant<int, 1> one;
  return fromStride == 1 && toStride == 1 ? run(one, one) : run(fromStride, toStride);
}

/// Describes the part of a view that strips are cut from, with its axes in the order in which they
/// are read.
struct Window
{
  /// Returns the whole view.
  static Window over(const View& view) { return { view.size, { 0, 1, 2 }, {} }; }

  /// along() returns one of the lines that run along the first axis, and across() one step of all
  /// lines.
  static Window along(const View& view, Index line)
  {
    return { { view.size[0], 1, 1 }, { 0, 1, 2 }, { 0, line % view.size[1], line / view.size[1] } };
  }
  static Window across(const View& view, Index step)
  {
    return { { view.size[1], view.size[2], 1 }, { 1, 2, 0 }, { step, 0, 0 } };
  }

  template <class T>
  VKERN_INLINE T* at(const View& view, const Index3& position) const
  {
    return view.at<T>(corner) + position[0] * view.stride[axes[0]] +
      position[1] * view.stride[axes[1]] + position[2] * view.stride[axes[2]];
  }

  Index3 size;
  std::array<int, 3> axes;
  Index3 corner;
};

template <class Number>
class Strip
{
public:
  /// Reads `count` places of the window from `first` on. The next strip is expected `ahead` values
  /// further in memory.
  void load(
    const reduce::Operand& operand, const Window& window, Index first, int count, Index ahead)
  {
    const View& view = operand.values;
    bool hasIntegerSentinel = false;
    visitInputType<Number>(view.type,
      [&](auto zero)
      {
        using T = decltype(zero);
        const Index stride = view.stride[window.axes[0]];
        forEachRunIn(window.size, first, count,
          [&](const Index3& position, int index, int length)
          {
            const T* run = window.at<T>(view, position);
            next_ = index == 0 ? reinterpret_cast<const char*>(run + ahead) : next_;
            const T largest = convertRun(run, stride, values_ + index, 1, length);
            hasIntegerSentinel |= sizeof(T) >= 4 && largest == std::numeric_limits<T>::max();
          });
        nextStride_ = stride * Index{ sizeof(T) };
      });
    end_ = static_cast<int>(roundUp(count, kStripWidth));
    std::fill(values_ + count, values_ + end_, Number{});
    markPresent(operand, window, first, count, hasIntegerSentinel || hasOddFloats());
  }

  /// Writes the values back, to a view of a result type.
  void store(const View& view, const Window& window, Index first, int count) const
  {
    visitResultType<Number>(view.type,
      [&](auto zero)
      {
        forEachRunIn(window.size, first, count,
          [&](const Index3& position, int index, int length)
          {
            convertRun(values_ + index, 1, window.at<decltype(zero)>(view, position),
              view.stride[window.axes[0]], length);
          });
      });
  }

  /// Returns the count, rounded up to whole registers with missing values.
  int end() const { return end_; }

  /// Tells whether no value before end() is missing.
  bool isFull() const { return isFull_; }

  /// Tells whether any strip so far had a value that could be a sentinel.
  bool sawSentinelSized() const { return sawSentinelSized_; }

  /// Returns the sample at `index`. It also prefetches the same index of the next strip, so that
  /// memory and arithmetic overlap.
  template <int Width, bool IsFull = false>
  VKERN_INLINE Sample<Number, Width> sample(int index) const
  {
    __builtin_prefetch(next_ + index * nextStride_, 0, 2);
    return { lanesAt<Width>(values_ + index),
      IsFull ? Reals<Width>{} == 0 : lanesAt<Width>(presence_ + index) != 0 };
  }

  /// Sets values by a typed store. For memcpy, GCC would move a running sum through integer
  /// registers.
  template <class V>
  VKERN_INLINE void set(int index, V values)
  {
    *reinterpret_cast<V*>(values_ + index) = values;
  }

  template <int Width, class T>
  VKERN_INLINE static Lanes<T, Width> lanesAt(const T* first)
  {
    Lanes<T, Width> lanes;
    memcpy(&lanes, first, sizeof(lanes));
    return lanes;
  }

private:
  using Marks = Lanes<std::int64_t, kStripWidth>;

  /// Tells whether any value is NaN, or of a floating sentinel's size.
  bool hasOddFloats() const
  {
    Marks isOdd{};
    if constexpr (std::is_floating_point_v<Number>)
    {
      for (int index = 0; index < end_; index += kStripWidth)
      {
        isOdd =
          magnitude(lanesAt<kStripWidth>(values_ + index)) < kSmallestSentinel ? isOdd : ~Marks{};
      }
    }
    return anyLane(isOdd);
  }

  void markPresent(
    const reduce::Operand& operand, const Window& window, Index first, int count, bool isOdd)
  {
    isFull_ = !isOdd && !operand.hasMarks() && count == end_;
    std::fill(presence_ + std::min(marked_, end_), presence_ + end_, 1);
    marked_ = isFull_ ? std::max(marked_, end_) : 0;
    if (isFull_)
    {
      return;
    }
    std::fill(presence_ + count, presence_ + end_, 0);
    if (operand.flags.data)
    {
      const Index stride = operand.flags.stride[window.axes[0]];
      forEachRunIn(window.size, first, count,
        [&](const Index3& position, int index, int length)
        {
          convertRun(
            window.at<std::uint8_t>(operand.flags, position), stride, presence_ + index, 1, length);
          for (int place = index; place < index + length; ++place)
          {
            presence_[place] = (presence_[place] & operand.missingBits) == 0;
          }
        });
    }
    Marks isLarge{};
    for (int index = 0; index < end_ && (isOdd || operand.fillCount > 0); index += kStripWidth)
    {
      const auto values = lanesAt<kStripWidth>(values_ + index);
      Marks marks = lanesAt<kStripWidth>(presence_ + index);
      for (int fill = 0; fill < operand.fillCount; ++fill)
      {
        marks = values == operand.fills[fill].as<Number>() ? Marks{} : marks;
      }
      if constexpr (std::is_floating_point_v<Number>)
      {
        marks = magnitude(values) >= 0 ? marks : operand.takesNan ? marks : Marks{};
      }
      isLarge |= isOrdinaryIn<Number>(operand, values) ? Marks{} : marks;
      memcpy(presence_ + index, &marks, sizeof(marks));
    }
    sawSentinelSized_ |= anyLane(isLarge);
  }

  alignas(64) Number values_[kStripLength];
  alignas(64) std::int64_t presence_[kStripLength];
  int marked_ = 0; // presence_ is known to hold ones up to here
  int end_ = 0;
  bool isFull_ = false;
  bool sawSentinelSized_ = false;
  const char* next_ = nullptr;
  Index nextStride_ = 0;
};

/// Calls `function` with whether the strip is full, as a constant.
template <class Number, class Function>
VKERN_INLINE void onFullness(const Strip<Number>& strip, Function function)
{
  strip.isFull() ? function(std::true_type{}) : function(std::false_type{});
}

/// Tells whether the lanes had better share a line than have one each.
inline bool goesAlong(const reduce::Lines& lines)
{
  constexpr Index kShortestLineAlone = 40;
  return lines.length() >= kShortestLineAlone &&
    (lines.liesAlongMemory() || lines.count() < kStripWidth);
}

/// Calls `visit` with each step, the first and the number of a strip of lines, and how far ahead
/// in memory to fetch. Lines that have a place for their states are read in the order of memory.
/// Otherwise each strip is taken to its end first.
template <class Visit>
VKERN_INLINE void forEachStripAcross(const reduce::Lines& lines, Visit visit)
{
  const Index3& stride = lines.operand.values.stride;
  const Index width = lines.states ? lines.count() : kStripLength;
  for (Index begin = 0; begin < lines.count(); begin += width)
  {
    const Index end = std::min(begin + width, lines.count());
    const Index stripsPerStep = ceilDiv(end - begin, kStripLength);
    for (Index step = 0; step < lines.length(); ++step)
    {
      for (Index strip = 0; strip < stripsPerStep; ++strip)
      {
        const Index first = begin + strip * kStripLength;
        const Index later = strip + kStripsAhead;
        visit(step, first, static_cast<int>(std::min<Index>(kStripLength, end - first)),
          later / stripsPerStep * stride[0] +
            (later % stripsPerStep - strip) * kStripLength * stride[1]);
      }
    }
  }
}

/// Returns 0, 1, 2 and so on in the lanes.
VKERN_INLINE Counts<kStripWidth> laneNumbers()
{
  Counts<kStripWidth> numbers{};
  for (int lane = 0; lane < kStripWidth; ++lane)
  {
    numbers[lane] = lane;
  }
  return numbers;
}

/// Moves one lane of an operator's state, all of whose members are lanes of 64 bits, to or from the
/// same operator of width one.
template <class Single, class Wide>
VKERN_INLINE Single stateOfLane(const Wide& wide, int lane)
{
  static_assert(sizeof(Wide) == kStripWidth * sizeof(Single));
  Single single;
  for (std::size_t byte = 0; byte < sizeof(Single); byte += 8)
  {
    memcpy(reinterpret_cast<char*>(&single) + byte,
      reinterpret_cast<const char*>(&wide) + byte * kStripWidth + lane * 8, 8);
  }
  return single;
}

template <class Single, class Wide>
VKERN_INLINE void setStateOfLane(Wide& wide, int lane, const Single& single)
{
  for (std::size_t byte = 0; byte < sizeof(Single); byte += 8)
  {
    memcpy(reinterpret_cast<char*>(&wide) + byte * kStripWidth + lane * 8,
      reinterpret_cast<const char*>(&single) + byte, 8);
  }
}

/// Writes the weights of `count` places from `first` on, times `factor`.
VKERN_INLINE void fillWeights(
  const reduce::Weights& weights, Index first, int count, double factor, double* filled)
{
  if (weights.table)
  {
    for (int index = 0; index < count; ++index)
    {
      filled[index] = weights.table[first + index] * factor;
    }
    return;
  }
  std::fill_n(filled, count, weights.inner * factor);
  filled[0] = weights.at(first) * factor;
  filled[count - 1] = weights.at(first + count - 1) *
    factor; // NOLINT(clang-analyzer-security.ArrayBound): runs are not empty
}

VKERN_TARGET_END
