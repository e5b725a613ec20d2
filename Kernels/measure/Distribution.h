// Tells an array's ordinary values from its outliers, such as spikes and undeclared fill values.
#pragma once

#include "measure/Extrema.h"

namespace vkern
{

struct OctaveHistogram;

/// Describes the values of one component that are finite and are not fill values.
///
/// Outliers lie further from the other values than four times the range of those. They are a few
/// numbers that may be repeated any number of times, and a few single values besides. Where several
/// sets of values would qualify, the largest one counts.
struct Distribution
{
  /// These three leave out the outliers, and are zero if there are no values.
  double lowest = 0;
  double highest = 0;
  double smallestMagnitude = 0; // other than zero; unless `hasOneSign`, only if it was asked for

  /// All but the outliers are whole numbers, in a range where the type holds every whole number. An
  /// extreme that alone has a fraction is an outlier.
  bool isWhole = false;

  /// The outliers that are repeated many times.
  std::vector<double> plateaus{};

  /// Only outliers, one extreme value and rounding errors may have the other sign.
  bool hasOneSign = true;
};

struct DistributionRequest
{
  bool mayNeedHistogram() const { return needsOutliers || !areIntegers; }

  bool needsOutliers = true;
  bool needsSmallestMagnitude = false;
  bool areIntegers = false;
};

/// The histogram may be empty if the request does not need it.
Distribution distributionOf(
  const Extrema& extrema, const OctaveHistogram& histogram, const DistributionRequest& request);

/// Takes floating pieces and their extrema without `fills`. For most arrays a small sample shows
/// that there is nothing more to find. The others are read once more, on the CPU. Collective.
std::vector<Distribution> findDistributions(const Sources& pieces,
  const std::vector<Extrema>& extrema, const Fills& fills, const DistributionRequest& request,
  const Ranks& ranks);

} // namespace vkern
