// The ranges of an array's values, as VTK asks for them.
#pragma once

#include "exec/TileReduction.h"
#include "source/Source.h"

#include <algorithm>
#include <limits>

namespace vkern
{

/// An interval is empty until it includes a value. NaN is left out.
struct Interval
{
  double lowest = std::numeric_limits<double>::infinity();
  double highest = -std::numeric_limits<double>::infinity();

  void include(const Interval& other)
  {
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
  }
};

struct ValueRange
{
  Interval all;
  Interval finite;

  void include(const ValueRange& other);
};

struct ValueRanges
{
  StateVector<ValueRange> components; // empty if the ranges are unknown
  ValueRange squaredMagnitude;        // of the tuples, where there are several components

  void include(const ValueRanges& other);
};

/// Fills in `result` by the time the stage finishes. `values` must be interleaved, and readable on
/// the stage.
void findRanges(const Components& values, Stage& stage, ValueRanges& result);

/// Returns the ranges of a whole array, found on the back end where it lies.
ValueRanges rangesOf(const Source& values);

} // namespace vkern
