// Measures decoded values against their originals.
#pragma once

#include "runtime/Stage.h"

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
  Interval original;
  Interval decoded;
  double maxError = 0;
  long double squaredError = 0; // the sum; a double's square needs the wider exponent

  void include(const ComponentComparison& other);
};

struct Comparison
{
  std::vector<ComponentComparison> components;

  /// Of the decoded tuples, where there are several components.
  Interval squaredMagnitude;

  void include(const Comparison& other);
  bool isOriginalFinite() const;
};

/// In order, so that sums repeat exactly.
Comparison combined(const std::vector<Comparison>& parts);

/// Fills in `result` by the time the stage finishes. Both arrays are floating and readable on the
/// stage, and `decoded` is interleaved.
void compare(
  const Components& original, const Components& decoded, Stage& stage, Comparison& result);

/// The ranges of an interleaved floating array in host memory: its comparison with itself.
Comparison measure(const Components& array);

} // namespace vkern
