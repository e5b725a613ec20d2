#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace vkern
{

/// Rounds `value` to a T, upwards if `direction` is 1 and downwards if it is -1. An integer type
/// clamps it to its range.
template <class T>
T roundedTo(long double value, int direction)
{
  using Limits = std::numeric_limits<T>;
  if constexpr (Limits::is_integer)
  {
    return static_cast<T>(std::clamp<long double>(
      direction > 0 ? std::ceil(value) : std::floor(value), Limits::lowest(), Limits::max()));
  }
  else
  {
    const auto nearest = static_cast<T>(value);
    const bool isBehind = direction > 0 ? nearest < value : nearest > value;
    return isBehind ? std::nextafter(nearest, direction * Limits::infinity()) : nearest;
  }
}

} // namespace vkern
