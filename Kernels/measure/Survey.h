// The extremes of floating arrays, and the numbers in them that stand for "no value here".
#pragma once

#include "runtime/Fills.h"
#include "runtime/Ranks.h"
#include "runtime/Source.h"

#include <limits>

namespace vkern
{

/// Of the values of one component that are finite and no fill value.
struct Survey
{
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  double lowest = kInfinity;
  double aboveLowest = kInfinity; // the next distinct value
  double highest = -kInfinity;
  double belowHighest = -kInfinity;
  Index count = 0;

  void include(const Survey& other);
  double largestMagnitude() const;

  /// That share of the range without the lowest and the highest value, rounded down.
  double shareOfInnerRange(double share) const;
};

/// Those of `listed` that `type` can hold, as it holds them, and each once.
std::vector<double> fillsInType(const std::vector<double>& listed, ScalarType type);

/// Throws InputError if they are more than the kernels take.
std::vector<double> limitedFillsInType(const std::vector<double>& listed, ScalarType type);

/// For each component of the pieces of a floating array that the ranks have, in one pass where they
/// lie.
std::vector<Survey> survey(const Sources& pieces, const Fills& fills, const Ranks& ranks = {});

bool isSentinelSized(double value);

/// Adds the evident sentinels to `fills`, updates `surveys`, and tells whether there were any. One
/// is a repeated extreme of magnitude 1e20 or more, 1e10 times beyond every other value, those not
/// all zero. The array is read only if it has such magnitudes.
bool addSentinels(
  const Sources& pieces, Fills& fills, std::vector<Survey>& surveys, const Ranks& ranks = {});

} // namespace vkern
