// Defines the operator of VolumeReduce, for both back ends.
#pragma once

#include "reduce/Operators.h"
#include "reduce/ReductionKernels.h"

VKERN_TARGET_BEGIN

/// Measures how far values lie from each other, by their distances from the first.
template <class Number, int Width>
struct Spread
{
  using Real = Reals<Width>;

  VKERN_INLINE static Real scaled(Real value, const reduce::ReductionJob& job)
  {
    return std::is_same_v<Number, double> ? value * job.scale : value;
  }

  VKERN_INLINE void anchorAt(Real value, Truths<Width> isFirst, const reduce::ReductionJob& job)
  {
    anchor = isFirst ? scaled(value, job) : anchor;
  }

  VKERN_INLINE Real distanceTo(Lanes<Number, Width> value, const reduce::ReductionJob& job) const
  {
    if constexpr (std::is_integral_v<Number>)
    {
      const Lanes<Number, Width> low = value & 0x7ff; // a double holds the rest
      return (convert<Real>(value - low) - anchor) + convert<Real>(low);
    }
    return scaled(convert<Real>(value), job) - anchor;
  }

  VKERN_INLINE void add(const Sample<Number, Width>& sample, const reduce::ReductionJob& job)
  {
    const Real distance = sample.isPresent ? distanceTo(sample.value, job) : Real{};
    distances += distance;
    squares = multiplyAdd(distance, distance, squares);
  }

  /// Writes the spread to a summary that already has its count and its sum.
  VKERN_INLINE void describeIn(reduce::Summary& summary) const
  {
    summary.anchor = anchor;
    summary.offset = summary.count > 0 ? distances / static_cast<double>(summary.count) : 0;
    summary.squares = squares - distances * summary.offset;
  }

  Real anchor{};
  Real distances{};
  Real squares{};
};

/// An int32_t holds narrower types, whose squares add up exactly, and without the GPU's slow
/// conversions.
template <>
struct Spread<std::int32_t, 1>
{
  VKERN_INLINE void anchorAt(
    double /*value*/, bool /*isFirst*/, const reduce::ReductionJob& /*job*/)
  {
  }

  VKERN_INLINE void add(const Sample<std::int32_t, 1>& sample, const reduce::ReductionJob& /*job*/)
  {
    squares += sample.isPresent ? std::int64_t{ sample.value } * sample.value : 0;
  }

  VKERN_INLINE void describeIn(reduce::Summary& summary) const
  {
    const auto sum = static_cast<std::int64_t>(summary.wholeSum);
    const std::int64_t anchor = summary.count > 0 ? sum / summary.count : 0;
    const std::int64_t distances = sum - anchor * summary.count;
    const Spread<double, 1> aroundMean{ static_cast<double>(anchor), static_cast<double>(distances),
      static_cast<double>(squares - anchor * (sum + distances)) };
    aroundMean.describeIn(summary);
  }

  std::int64_t squares = 0;
};

template <class Number, int Width>
struct Summarizer
{
  using Real = Reals<Width>;

  /// `highest` is the sample's value, unless the sample is the lowest of a run.
  VKERN_INLINE void addExtremes(Sample<Number, Width> sample, Lanes<Number, Width> highest)
  {
    lowest.add(sample);
    sample.value = Order<Number>(true)(highest);
    turnedHighest.add(sample);
  }

  VKERN_INLINE void addSums(const Sample<Number, Width>& sample, const reduce::ReductionJob& job)
  {
    const Real value = convert<Real>(sample.isPresent ? sample.value : decltype(sample.value){});
    spread.anchorAt(value, present.count <= 0, job);
    present.add(sample.isPresent);
    addInRun(sample, job);
    weigh(value, sample.weight, sample.isPresent ? sample.weight : Real{});
  }

  // A run of values that are all present is cheaper by these three steps of addSums().

  VKERN_INLINE void beginRun(
    Lanes<Number, Width> first, int length, const reduce::ReductionJob& job)
  {
    spread.anchorAt(convert<Real>(first), present.count <= 0, job);
    present.count += length;
  }

  VKERN_INLINE void addInRun(const Sample<Number, Width>& sample, const reduce::ReductionJob& job)
  {
    spread.add(sample, job);
    total.add(sample);
    inRange.add(liesWithin(sample, job.range));
  }

  /// Integrates the sum of some values of one weight, which together take up `room`.
  VKERN_INLINE void weigh(Real sum, Real weight, Real room)
  {
    integral = multiplyAdd(weight, sum, integral);
    volume += room;
  }

  /// Returns the state as a Summary. Width must be one, and Wide must hold the values.
  template <class Wide = Number>
  VKERN_INLINE reduce::Summary summary() const
  {
    using reduce::Extreme;
    reduce::Summary found{ present.count, inRange.count };
    if constexpr (std::is_floating_point_v<Number>)
    {
      found.realSum = total.exact();
    }
    else
    {
      found.wholeSum = total.exact();
    }
    found.lowest = { Extreme::keyOf(static_cast<Wide>(lowest.value)), lowest.place };
    found.highest = { Extreme::keyOf(static_cast<Wide>(Order<Number>(true)(turnedHighest.value))),
      turnedHighest.place };
    spread.describeIn(found);
    found.integral = integral;
    found.volume = volume;
    return found;
  }

  Count<Width> present;
  Count<Width> inRange;
  Total<Number, Width> total;
  Least<Number, Width> lowest;
  Least<Number, Width> turnedHighest;
  Spread<Number, Width> spread;
  Real integral{};
  Real volume{};
};

VKERN_TARGET_END
