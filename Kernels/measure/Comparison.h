// Measures decoded values against their originals.
#pragma once

#include "measure/Extrema.h"

#include <algorithm>
#include <limits>

namespace vkern
{

/// Empty until a value is included. NaN is left out.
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

struct ComponentComparison
{
  Interval original; // without infinities and fill values
  Interval decoded;
  Interval finiteDecoded;
  double maxError = 0;
  long double squaredError = 0; // the sum; a double's square needs the wider exponent

  void include(const ComponentComparison& other);
};

struct Comparison
{
  std::vector<ComponentComparison> components;

  /// Of the decoded tuples, where there are several components.
  Interval squaredMagnitude;
  Interval finiteSquaredMagnitude;

  void include(const Comparison& other);
};

/// In order, so that sums repeat exactly.
Comparison combined(const std::vector<Comparison>& parts);

/// Fills in `result` by the time the stage finishes. Both arrays are readable on the stage, and
/// `decoded` is interleaved. Where the original is not finite there is no error.
void compare(const Components& original, const Components& decoded, const Fills& fills,
  Stage& stage, Comparison& result);

/// Of whole arrays, where the second lies. For the ranges of one array, compare it with itself.
Comparison compare(const Source& original, const Source& decoded);

} // namespace vkern
