// All figures of an array, from one pass over it.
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
  /// For each component. Places count through the volumes, one after the other.
  std::vector<Summary> summaries;
  std::vector<double> deviations;

  Fills fills; // listed, carried and found
  Backend backend;
};

/// The volumes have one type and component count, and all ranks get the result. Sums repeat exactly
/// on one back end, whatever the number of threads.
Reduction reduce(const std::vector<Volume>& volumes, const Missing& missing, const Range& range,
  Backend backend, const Progress& progress = {});

} // namespace vkern::reduce
