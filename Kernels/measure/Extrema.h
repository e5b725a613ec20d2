// Finds the extremes of floating arrays.
#pragma once

#include "core/Fills.h"
#include "ranks/Ranks.h"
#include "source/Source.h"

#include <limits>

namespace vkern
{

/// Describes the values of one component that are finite and are not fill values.
struct Extrema
{
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  double lowest = kInfinity;
  double aboveLowest = kInfinity; // the next distinct value
  double highest = -kInfinity;
  double belowHighest = -kInfinity;
  Index count = 0;

  void include(const Extrema& other);
  double largestMagnitude() const;

  /// Returns `share` times the range without the lowest and the highest value, rounded down.
  double shareOfInnerRange(double share) const;
};

/// Returns the extrema of each component of a floating array, over the pieces of all ranks. It
/// reads each piece once, on the back end where the piece lies. Collective.
std::vector<Extrema> findExtrema(
  const Sources& pieces, int components, const Fills& fills = {}, const Ranks& ranks = {});

} // namespace vkern
