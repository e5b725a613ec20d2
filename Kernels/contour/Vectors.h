// Vectors in space, for host and device code.
#pragma once

#include "core/Portable.h"

#include <array>

namespace vkern::contour
{

using Double3 = std::array<double, 3>;

VKERN_CALLS_ANY_SPACE
template <class Function>
[[gnu::always_inline]] VKERN_HOST_DEVICE inline Double3 eachAxis(Function function)
{
  return { function(0), function(1), function(2) };
}

VKERN_HOST_DEVICE inline Double3 between(const Double3& lower, const Double3& upper, double weight)
{
  return eachAxis([&](int axis) { return lower[axis] + weight * (upper[axis] - lower[axis]); });
}

VKERN_HOST_DEVICE inline double dot(const Double3& a, const Double3& b)
{
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

VKERN_HOST_DEVICE inline Double3 cross(const Double3& a, const Double3& b)
{
  return { a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0] };
}

VKERN_HOST_DEVICE inline Double3 combination(
  const std::array<Double3, 3>& vectors, const Double3& weights)
{
  return eachAxis([&](int axis)
    { return dot(weights, { vectors[0][axis], vectors[1][axis], vectors[2][axis] }); });
}

/// Returns the gradient of each function that rises by one over one of the steps, and not over the
/// others. They are zero if the steps lie in a plane.
VKERN_HOST_DEVICE inline std::array<Double3, 3> gradientsOver(const std::array<Double3, 3>& steps)
{
  const double volume = dot(steps[0], cross(steps[1], steps[2]));
  const double inverse = volume != 0 ? 1 / volume : 0;
  const auto across = [&](const Double3& a, const Double3& b)
  { return eachAxis([&, normal = cross(a, b)](int axis) { return normal[axis] * inverse; }); };
  return { across(steps[1], steps[2]), across(steps[2], steps[0]), across(steps[0], steps[1]) };
}

} // namespace vkern::contour
