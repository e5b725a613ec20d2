// Defines how a lattice is cut into the cubes that each become one value.
#pragma once

#include "core/Box.h"

namespace vkern::downsample
{

/// The cubes along one axis. Each is `factor` long, but the first is shorter by `shift`, and the
/// last takes all that is left.
struct CubeRow
{
  Index length = 1;
  Index count = 1;
  Index factor = 1;
  Index shift = 0;

  /// Returns the first place of a cube. Cube number `count` starts at the end.
  VKERN_HOST_DEVICE Index startOf(Index cube) const
  {
    return cube >= count ? length : cube == 0 ? 0 : cube * factor - shift;
  }

  Index cubeOf(Index place) const { return std::min((place + shift) / factor, count - 1); }
};

using Cubes = std::array<CubeRow, 3>;

inline Index3 countsOf(const Cubes& cubes)
{
  return { cubes[0].count, cubes[1].count, cubes[2].count };
}

/// Returns the places that lie in a box of cubes.
inline Box placesIn(const Cubes& cubes, Box box)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    const CubeRow& row = cubes[axis];
    box = box.between(axis, row.startOf(box.origin[axis]), row.startOf(box.end(axis)));
  }
  return box;
}

} // namespace vkern::downsample
