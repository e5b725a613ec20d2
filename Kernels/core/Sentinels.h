// Lists the conventional fill values of floating arrays.
#pragma once

#include "core/Fills.h"
#include "core/Portable.h"

#include <limits>

namespace vkern
{

/// docs/analysis.md lists these magnitudes. An array of doubles may have been widened from floats.
VKERN_HOST_DEVICE inline bool isFloatingSentinel(double magnitude)
{
  constexpr double kSentinels[] = { kSmallestSentinel, 9.999e20, 1e30, 1e31, 9.99e33, 1e34, 1e35,
    1e36, 9.96921e36, 1e37, 1e38, std::numeric_limits<float>::max() };
  bool isListed = magnitude == std::numeric_limits<double>::max();
  for (const double sentinel : kSentinels)
  {
    isListed |= magnitude == sentinel || magnitude == static_cast<float>(sentinel);
  }
  return isListed;
}

} // namespace vkern
