// Gives the points of the surface their positions, normals and values, and the cells their values.
#pragma once

#include "contour/Values.h"

VKERN_TARGET_BEGIN

namespace contour
{

/// Returns the gradient by central differences, or beside a missing value by one-sided ones. It is
/// by the coordinates, unless the grid is curvilinear.
template <class T>
VKERN_INLINE Double3 gradientAt(
  const Job& job, const BlockReader& reader, const Int3& point, double own)
{
  Double3 rises{};
  std::array<Double3, 3> steps{};
  VKERN_UNROLL
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto nearest = [&](int direction)
    {
      const Int3 next = movedAlong(point, axis, direction);
      const bool exists = reader.isInGrid(next, axis) && !reader.isBlank(next);
      const double value = exists ? static_cast<double>(reader.valueAt<T>(job.scalars, next)) : own;
      const bool counts =
        exists && !BlockReader::isMissing(job.scalars, value) && std::isfinite(value);
      return std::pair(counts ? next : point, counts ? value : own);
    };
    const auto [lower, lowerValue] = nearest(-1);
    const auto [upper, upperValue] = nearest(1);
    rises[axis] = upperValue - lowerValue;
    if (job.positions.blocks)
    {
      const Double3 from = reader.coordinatesAt(lower);
      const Double3 to = reader.coordinatesAt(upper);
      steps[axis] = eachAxis([&](int each) { return to[each] - from[each]; });
    }
    else
    {
      const double run =
        reader.coordinateOn(axis, upper[axis]) - reader.coordinateOn(axis, lower[axis]);
      rises[axis] = run != 0 ? rises[axis] / run : 0;
    }
  }
  return job.positions.blocks ? combination(gradientsOver(steps), rises) : rises;
}

/// Tells whether all neighbours of a point lie in its block, and are known to be there.
VKERN_INLINE bool isInner(const Job& job, const Visit& visit, const Int3& point)
{
  bool isInside = !visit.isNearGaps && !job.positions.blocks;
  VKERN_UNROLL
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index fromFirst = visit.origin[axis] + point[axis] - job.points.origin[axis];
    isInside &= point[axis] > 0 && point[axis] < kSide - 1 && fromFirst > 0 &&
      fromFirst < job.points.size[axis] - 1;
  }
  return isInside;
}

/// Gives what gradientAt() does for a point that isInner(), unless the result is not finite.
template <class T>
VKERN_INLINE Double3 innerGradientAt(const Job& job, const BlockReader& reader, const Int3& point)
{
  const BlockValues& block = reader.blockOf(job.scalars, {}, 0);
  const T* own = addressOf<T>(block, point);
  return eachAxis(
    [&](int axis)
    {
      const Index stride = block.stride[axis];
      const double rise = static_cast<double>(own[stride]) - static_cast<double>(own[-stride]);
      return !job.geometry.coordinates[axis] ? rise / 2
                                             : rise /
          (reader.coordinateOn(axis, point[axis] + 1) - reader.coordinateOn(axis, point[axis] - 1));
    });
}

/// An infinite value is as far from the surface as can be.
VKERN_INLINE double weightBetween(double lower, double upper, double isovalue)
{
  return std::isinf(lower) ? (std::isinf(upper) ? 0.5 : 1)
                           : (isovalue / 2 - lower / 2) / (upper / 2 - lower / 2);
}

/// Returns the weight, and writes the normal if it is wanted. That points to the lower values.
template <class T>
VKERN_INLINE double crossScalars(
  const Job& job, const BlockReader& reader, const Int3 (&ends)[2], Index point)
{
  const double values[2] = { static_cast<double>(reader.valueAt<T>(job.scalars, ends[0])),
    static_cast<double>(reader.valueAt<T>(job.scalars, ends[1])) };
  const double weight = weightBetween(values[0], values[1], job.isovalue);
  if (job.normals)
  {
    Double3 gradient{};
    VKERN_ROLLED
    for (int end = 0; end < 2; ++end)
    {
      const Int3 at = end == 0 ? ends[0] : ends[1];
      const bool isQuick = isInner(job, reader.visit(), at);
      Double3 own = isQuick ? innerGradientAt<T>(job, reader, at) : Double3{};
      if (!isQuick || !std::isfinite(own[0] + own[1] + own[2]))
      {
        own = gradientAt<T>(job, reader, at, end == 0 ? values[0] : values[1]);
      }
      gradient = end == 0 ? own : between(gradient, own, weight);
    }
    gradient = job.positions.blocks ? gradient : combination(job.geometry.gradients, gradient);
    const double length = std::sqrt(dot(gradient, gradient));
    const bool hasDirection = length > 0 && std::isfinite(length);
    const double factor = -1 / length;
    for (int axis = 0; axis < 3; ++axis)
    {
      job.normals[3 * point + axis] =
        hasDirection ? static_cast<float>(gradient[axis] * factor) : 0;
    }
  }
  return weight;
}

VKERN_INLINE void place(const Job& job, Index point)
{
  const Origin origin = job.pointOrigins[point];
  const BlockReader reader(job, origin.visit);
  const Int3 lower{ origin.x, origin.y, origin.z };
  const Int3 ends[2] = { lower, movedAlong(lower, origin.axis, 1) };
  const Double3 from = reader.coordinatesAt(ends[0]);
  const Double3 to = reader.coordinatesAt(ends[1]);
  double weight = 0;
  if (job.scalars.blocks)
  {
    weight = visit(job.scalars.type,
      [&](auto zero) { return crossScalars<decltype(zero)>(job, reader, ends, point); });
  }
  else
  {
    // A plane that only rounding keeps from a point takes nothing from the point beyond.
    constexpr double kRounding = 1e-9;
    weight = weightBetween(job.plane.at(from), job.plane.at(to), job.isovalue);
    weight = weight < kRounding ? 0 : weight > 1 - kRounding ? 1 : weight;
  }
  job.weights[point] = weight;

  const Double3 offset = combination(job.geometry.axes, between(from, to, weight));
  for (int axis = 0; axis < 3; ++axis)
  {
    const double position = job.geometry.origin[axis] + offset[axis];
    job.resultPoints.type == ScalarType::Float32
      ? static_cast<float*>(job.resultPoints.data)[3 * point + axis] = static_cast<float>(position)
      : static_cast<double*>(job.resultPoints.data)[3 * point + axis] = position;
  }
}

/// A missing value at an end that has any weight is the result.
template <class T>
VKERN_INLINE T interpolated(const Operand& array, T lower, T upper, double weight)
{
  const auto from = static_cast<double>(lower);
  const auto to = static_cast<double>(upper);
  const bool isLowerMissing = BlockReader::isMissing(array, from);
  const bool isUpperMissing = BlockReader::isMissing(array, to);
  if (weight == 0 || weight == 1 || isLowerMissing || isUpperMissing)
  {
    return weight == 0 || (weight < 1 && isLowerMissing) ? lower : upper;
  }
  const double exact = (1 - weight) * from + weight * to;
  const double value = std::is_integral_v<T> ? std::floor(exact + 0.5) : exact;
  const T least = lower < upper ? lower : upper;
  const T most = lower < upper ? upper : lower;
  return !(value > static_cast<double>(least)) ? least
    : value >= static_cast<double>(most)       ? most
                                               : static_cast<T>(value);
}

VKERN_INLINE void interpolate(const Job& job, Index item, bool isCell)
{
  const Origin origin = (isCell ? job.cellOrigins : job.pointOrigins)[item];
  const BlockReader reader(job, origin.visit);
  const Int3 lower{ origin.x, origin.y, origin.z };
  const Int3 upper = movedAlong(lower, origin.axis, isCell ? 0 : 1);
  const Operand& array = job.array;
  visit(array.type,
    [&](auto zero)
    {
      using T = decltype(zero);
      for (int component = 0; component < array.components; ++component)
      {
        static_cast<T*>(job.resultArray)[item * array.components + component] =
          interpolated(array, reader.valueAt<T>(array, lower, component),
            reader.valueAt<T>(array, upper, component), isCell ? 0 : job.weights[item]);
      }
    });
}

} // namespace contour

VKERN_TARGET_END
