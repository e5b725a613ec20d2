// Defines fill values, which are the numbers that stand for a missing value.
#pragma once

#include <vector>

namespace vkern
{

/// Lists the fill values of an array, which apply to all its components. A double cannot hold the
/// largest signed and unsigned 64-bit integers, so 2^63 and 2^64 stand for them.
using Fills = std::vector<double>;

/// A patch refers to a value by a five-bit number. Eight of the 32 numbers are reserved for common
/// values such as zero and NaN, and the rest are left for fill values.
inline constexpr int kMaxFills = 24;

/// A sentinel is a conventional fill value, such as 1e30, that is recognised without being
/// declared. Every floating-point sentinel has at least this magnitude.
inline constexpr double kSmallestSentinel = 1e20;

} // namespace vkern
