// The extremes of floating arrays.
#pragma once

#include "core/Fills.h"
#include "ranks/Ranks.h"
#include "source/Source.h"

#include <limits>

namespace vkern
{

/// Of the values of one component that are finite and no fill value.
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

  /// That share of the range without the lowest and the highest value, rounded down.
  double shareOfInnerRange(double share) const;
};

/// Surveys each component of the pieces that the ranks have of a floating array, in one pass where
/// they lie. Collective.
std::vector<Extrema> findExtrema(
  const Sources& pieces, int components, const Fills& fills = {}, const Ranks& ranks = {});

} // namespace vkern
