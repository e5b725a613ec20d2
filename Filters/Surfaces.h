// Where grids touch.
#pragma once

#include "runtime/Box.h"

#include <vector>

class vtkDataSet;

namespace vkern
{

/// Points are the same if they are closer than this share of the spacing.
inline constexpr double kPlacingTolerance = 1e-2;

/// `position` is in the grid's extent.
std::array<double, 3> pointOf(vtkDataSet* grid, const Index3& position);

/// The distance below which another point is the same as this one.
double toleranceAt(vtkDataSet* grid, const Index3& position);

/// Each pair of boxes that overlap, in order, with the lower index first.
std::vector<std::pair<std::size_t, std::size_t>> overlapsAmong(const std::vector<Box>& boxes);

struct SurfacePoint
{
  std::size_t grid;
  Index3 position;
};

/// The sets of points that coincide on the surfaces of `boxes`, one box of points in each grid.
/// Each set is in the order of the grids.
std::vector<std::vector<SurfacePoint>> sharedSurfacePoints(
  const std::vector<vtkDataSet*>& grids, const std::vector<Box>& boxes);

} // namespace vkern
