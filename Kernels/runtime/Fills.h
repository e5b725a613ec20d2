// The numbers that stand for a missing value.
#pragma once

#include <vector>

namespace vkern
{

/// The fill values of each component.
using Fills = std::vector<std::vector<double>>;

/// Of one component: those that the user lists, and a sentinel at either end of the values.
inline constexpr int kMostListedFills = 22;
inline constexpr int kMostFills = kMostListedFills + 2;

/// No sentinel has a smaller magnitude.
inline constexpr double kSmallestSentinel = 1e20;

} // namespace vkern
