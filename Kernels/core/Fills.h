// The numbers that stand for a missing value.
#pragma once

#include <vector>

namespace vkern
{

/// The fill values of an array, which apply to all its components. No double holds the largest
/// 64-bit integers, so 2^63 and 2^64 stand for them.
using Fills = std::vector<double>;

/// A patch names a fill value in five bits, and eight of those names are taken.
inline constexpr int kMostFills = 24;

/// No floating sentinel has a smaller magnitude.
inline constexpr double kSmallestSentinel = 1e20;

} // namespace vkern
