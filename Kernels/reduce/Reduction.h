// Computes all statistics of an array in one pass over it.
#pragma once

#include "reduce/Summary.h"
#include "reduce/Volume.h"

namespace vkern::reduce
{

/// Both ends are included.
struct Range
{
  double lowest = -Extrema::kInfinity;
  double highest = Extrema::kInfinity;
};

struct Reduction
{
  /// There is one summary for each component. Places count through the volumes, one after the
  /// other.
  std::vector<Summary> summaries;
  std::vector<double> deviations;

  Fills fills; // listed, carried and found
  Backend backend;
};

/// Reduces volumes of one type and component count, and returns the result on all ranks. Sums
/// repeat exactly on one back end, whatever the number of threads. Collective.
Reduction reduce(const std::vector<Volume>& volumes, const Missing& missing, const Range& range,
  Backend backend, const Progress& progress = {});

} // namespace vkern::reduce
