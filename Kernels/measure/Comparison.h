// Measures decoded values against their originals.
#pragma once

#include "core/Fills.h"
#include "measure/ValueRanges.h"

namespace vkern
{

struct ComponentComparison
{
  Interval original; // without infinities and fill values
  double maxError = 0;
  long double squaredError = 0; // the sum; a double's square needs the wider exponent
  double maxRelativeError = 0;  // over the originals that are neither zero nor missing
  long double shift = 0;        // the sum of decoded minus original
  double count = 0;             // of the originals that are finite and are not fill values

  void include(const ComponentComparison& other);

  /// Makes each value count `weight` times in the sums.
  void weigh(double weight);
};

struct Comparison
{
  StateVector<ComponentComparison> components;
  ValueRanges ranges; // of the decoded values

  void include(const Comparison& other);

  /// Returns the comparison of values that another piece counts too.
  Comparison withoutSums() const;

  /// Includes values that are stored without error.
  void includeExact(const ValueRanges& exact);
};

/// Fills in `result` by the time the stage finishes. Both arrays must be readable on the stage, and
/// `decoded` must be interleaved. An original that is not finite counts as having no error.
void compare(const Components& original, const Components& decoded, const Fills& fills,
  Stage& stage, Comparison& result);

/// Compares whole arrays, on the back end where `decoded` lies.
Comparison compare(const Source& original, const Source& decoded);

} // namespace vkern
