#pragma once

#include "sparse/Column.h"
#include "sparse/MapOperations.h"

#include <cmath>

namespace vkern::sparse
{

/// Finds the voxels of Points.
struct Locator
{
  explicit Locator(const Points& points)
    : axes{ Column(points.positions[0]), Column(points.positions[1]), Column(points.positions[2]) }
    , voxelSize(points.voxelSize)
    , blanks(points.blanks)
  {
  }

  std::array<Column, 3> axes;
  std::array<double, 3> voxelSize;
  Blanks blanks;

  /// Tells whether the point counts.
  VKERN_HOST_DEVICE bool locate(Index point, Index3& voxel) const
  {
    double position[3];
    visit(axes[0].type,
      [&](auto zero)
      {
        for (int axis = 0; axis < 3; ++axis)
        {
          position[axis] = static_cast<double>(axes[axis].at<decltype(zero)>(point));
        }
      });
    bool counts = !blanks.flags || (blanks.flags[point] & blanks.bits) == 0;
    for (int axis = 0; axis < 3; ++axis)
    {
      counts &= std::isfinite(position[axis]);
      const double steps =
        counts ? std::clamp(position[axis] / voxelSize[axis], -0x1p61, 0x1p61) : 0;
      const auto truncated = static_cast<Index>(steps);
      voxel[axis] = truncated - (static_cast<double>(truncated) > steps);
    }
    return counts;
  }
};

} // namespace vkern::sparse
