// Reads arrays and geometry at the points in and around a block.
#pragma once

#include "contour/Job.h"
#include "core/Sentinels.h"
#include "simd/Lanes.h"

VKERN_TARGET_BEGIN

namespace contour
{

using namespace vkern::contour;

VKERN_INLINE Int3 movedAlong(Int3 point, int axis, int steps)
{
  return { point[0] + (axis == 0) * steps, point[1] + (axis == 1) * steps,
    point[2] + (axis == 2) * steps };
}

template <class T>
VKERN_INLINE const T* addressOf(const BlockValues& block, const Int3& point)
{
  return static_cast<const T*>(block.data) +
    (block.offset + (point[0] & 63) * block.stride[0] + (point[1] & 63) * block.stride[1] +
      (point[2] & 63) * block.stride[2]);
}

/// Positions count from the block's first point, and may lie in its neighbours.
class BlockReader
{
public:
  VKERN_INLINE BlockReader(const Job& job, int visit)
    : job_(job)
    , visit_(visit)
    , origin_(job.visits[visit].origin)
  {
  }

  VKERN_INLINE const Visit& visit() const { return job_.visits[visit_]; }

  VKERN_INLINE const BlockValues& blockOf(
    const Operand& array, const Int3& point, int component) const
  {
    const int neighbour = neighbourAt(point[0], point[1], point[2]);
    return array.blocks[(visit_ * kNeighbours + neighbour) * array.components + component];
  }

  template <class T>
  VKERN_INLINE T valueAt(const Operand& array, const Int3& point, int component = 0) const
  {
    return *addressOf<T>(blockOf(array, point, component), point);
  }

  /// Also notes a value that could be a sentinel. That of an integer type is its largest value.
  static VKERN_INLINE bool isMissing(const Operand& array, double value)
  {
    bool isFill = std::isnan(value);
    for (int fill = 0; fill < array.fillCount; ++fill)
    {
      isFill |= value == array.fills[fill];
    }
    if (!isFill && std::abs(value) >= array.smallestSentinel &&
      (array.smallestSentinel < kSmallestSentinel || isFloatingSentinel(std::abs(value))))
    {
      *array.sawSentinel = 1;
    }
    return isFill;
  }

  VKERN_INLINE bool isBlank(const Int3& point) const
  {
    const Flags& flags = job_.pointFlags;
    const int place = visit_ * kNeighbours + neighbourAt(point[0], point[1], point[2]);
    return flags.blocks && (*addressOf<std::uint8_t>(flags.blocks[place], point) & flags.bits) != 0;
  }

  VKERN_INLINE bool isInGrid(const Int3& point, int axis) const
  {
    const Index index = origin_[axis] + point[axis];
    return index >= 0 && index < job_.size[axis];
  }

  VKERN_INLINE double coordinateOn(int axis, int index) const
  {
    const double* coordinates = job_.geometry.coordinates[axis];
    return coordinates ? coordinates[origin_[axis] + index]
                       : static_cast<double>(origin_[axis] + index);
  }

  /// Returns a point's coordinates, which on a curvilinear grid are its position.
  VKERN_INLINE Double3 coordinatesAt(const Int3& point) const
  {
    const Operand& positions = job_.positions;
    const auto on = [&](int axis) -> double
    {
      return !positions.blocks                  ? coordinateOn(axis, point[axis])
        : positions.type == ScalarType::Float32 ? valueAt<float>(positions, point, axis)
                                                : valueAt<double>(positions, point, axis);
    };
    return { on(0), on(1), on(2) };
  }

private:
  const Job& job_;
  int visit_;
  Index3 origin_;
};

} // namespace contour

VKERN_TARGET_END
