// The operator of VolumeReduce. Both back ends run this.
#pragma once

#include "reduce/Operators.h"
#include "reduce/ReductionKernels.h"

VKERN_TARGET_BEGIN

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
    const Real scaled = std::is_same_v<Number, double> ? value * job.scale : value;
    anchor = present.count <= 0 ? scaled : anchor;
    const Real distance = sample.isPresent ? scaled - anchor : Real{};
    distances += distance;
    squares = multiplyAdd(distance, distance, squares);
    integral = multiplyAdd(sample.weight, value, integral);
    volume = sample.isPresent ? volume + sample.weight : volume;
    total.add(sample);
    present.add(sample.isPresent);
    inRange.add(liesWithin(sample, job.range));
  }

  /// For a width of one, and values that a Wide holds.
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
    found.anchor = anchor;
    found.offset = present.count > 0 ? distances / present.count : 0;
    found.squares = squares - distances * found.offset;
    found.integral = integral;
    found.volume = volume;
    return found;
  }

  Count<Width> present;
  Count<Width> inRange;
  Total<Number, Width> total;
  Least<Number, Width> lowest;
  Least<Number, Width> turnedHighest;
  Real anchor{};
  Real distances{};
  Real squares{};
  Real integral{};
  Real volume{};
};

VKERN_TARGET_END
