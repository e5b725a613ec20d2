// Defines positions, sizes and boxes on a lattice. Axis 0 is x, which varies fastest.
#pragma once

#include "core/Portable.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace vkern
{

using Index = std::int64_t;
using Index3 = std::array<Index, 3>;

VKERN_HOST_DEVICE constexpr Index ceilDiv(Index value, Index divisor)
{
  return (value + divisor - 1) / divisor;
}

VKERN_HOST_DEVICE constexpr Index roundUp(Index value, Index multiple)
{
  return ceilDiv(value, multiple) * multiple;
}

VKERN_HOST_DEVICE constexpr Index product(const Index3& size)
{
  return size[0] * size[1] * size[2];
}

VKERN_HOST_DEVICE inline Index3 plus(const Index3& a, const Index3& b)
{
  return { a[0] + b[0], a[1] + b[1], a[2] + b[2] };
}

VKERN_HOST_DEVICE inline Index3 minus(const Index3& a, const Index3& b)
{
  return { a[0] - b[0], a[1] - b[1], a[2] - b[2] };
}

/// Returns the linear index of `position` in a lattice of `size`, with x varying fastest.
VKERN_HOST_DEVICE constexpr Index flatten(const Index3& position, const Index3& size)
{
  return position[0] + size[0] * (position[1] + size[1] * position[2]);
}

/// Undoes flatten(). The axes from `Axes` on must have length one, which saves a division each.
template <int Axes = 3>
VKERN_HOST_DEVICE constexpr Index3 unflatten(Index place, const Index3& size)
{
  Index3 position{};
  for (int axis = 0; axis < Axes - 1; ++axis)
  {
    position[axis] = place % size[axis];
    place /= size[axis];
  }
  position[Axes - 1] = place;
  return position;
}

struct Box
{
  Index3 origin{};
  Index3 size{};

  Index end(int axis) const { return origin[axis] + size[axis]; }
  bool isEmpty() const { return size[0] <= 0 || size[1] <= 0 || size[2] <= 0; }
  bool operator==(const Box& other) const { return origin == other.origin && size == other.size; }
  bool contains(const Box& other) const { return intersection(other).size == other.size; }

  /// Returns a copy of this box that spans the range [first, end) on `axis`.
  Box between(int axis, Index first, Index end) const
  {
    Box cut = *this;
    cut.origin[axis] = first;
    cut.size[axis] = end - first;
    return cut;
  }

  Box relativeTo(const Index3& corner) const { return { minus(origin, corner), size }; }

  Box intersection(const Box& other) const
  {
    Box common;
    for (int axis = 0; axis < 3; ++axis)
    {
      common.origin[axis] = std::max(origin[axis], other.origin[axis]);
      common.size[axis] =
        std::max<Index>(std::min(end(axis), other.end(axis)) - common.origin[axis], 0);
    }
    return common;
  }

  /// Returns the smallest box that contains both boxes. An empty box is ignored, wherever it lies.
  Box boundingUnion(const Box& other) const
  {
    if (isEmpty() || other.isEmpty())
    {
      return isEmpty() ? other : *this;
    }
    Box bounding;
    for (int axis = 0; axis < 3; ++axis)
    {
      bounding.origin[axis] = std::min(origin[axis], other.origin[axis]);
      bounding.size[axis] = std::max(end(axis), other.end(axis)) - bounding.origin[axis];
    }
    return bounding;
  }

  Box movedBy(const Index3& offset) const { return { plus(origin, offset), size }; }
};

VKERN_HOST_DEVICE inline bool holds(const Box& box, const Index3& position)
{
  bool isInside = true;
  for (int axis = 0; axis < 3; ++axis)
  {
    isInside &= static_cast<std::uint64_t>(position[axis] - box.origin[axis]) <
      static_cast<std::uint64_t>(box.size[axis]);
  }
  return isInside;
}

} // namespace vkern
