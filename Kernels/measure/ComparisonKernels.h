// Declares the kernels of ComparisonCpu.cxx and ComparisonGpu.cu.
#pragma once

#include "core/Fills.h"
#include "exec/Dispatch.h"

namespace vkern
{

/// Errors this far from one are squared after scaling by kErrorScale or its inverse.
inline constexpr double kLargeError = 0x1p+460;
inline constexpr double kErrorScale = 0x1p+600;

/// Holds the running figures of a comparison, for each lane of V.
template <class V>
struct Tally
{
  V lowestOriginal;
  V highestOriginal;
  V lowestDecoded;
  V highestDecoded;
  V lowestFinite;
  V highestFinite;
  V maxError;
  V smallSquares;
  V squares;
  V largeSquares;
  V maxRelativeError;
  V shift;      // decoded minus original, summed
  V largeShift; // the same for large errors, scaled
  V count;
};

struct ComparisonJob
{
  View original;
  View decoded;

  /// If this is not zero, the job measures squared magnitudes and no errors. Each tuple has this
  /// many values, and starts at a value of `decoded`.
  int tupleLength = 0;

  int fillCount = 0;
  double fills[kMaxFills] = {};
};

/// Writes `parts` tallies that together cover the job. The CPU takes one part.
template <Target>
void tallyOn(const ComparisonJob& job, Tally<double>* tallies, int parts, gpu::Stream queue);

} // namespace vkern
