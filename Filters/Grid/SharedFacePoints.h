// Where grids touch.
#pragma once

#include "Grid/DistributedBlocks.h"

namespace vkern
{

/// Points are the same if they are closer than this share of the spacing.
inline constexpr double kPlacingTolerance = 1e-2;

/// `position` is in the grid's extent.
std::array<double, 3> pointOf(vtkDataSet* grid, const Index3& position);

/// The distance below which another point is the same as this one.
double toleranceAt(vtkDataSet* grid, const Index3& position);

struct SurfacePoint
{
  std::size_t grid;
  Index3 position;
};

/// What pointOf() and toleranceAt() give.
struct Spot
{
  std::array<double, 3> point;
  double tolerance;
};

/// On whichever ranks the points lie.
std::vector<Spot> spotsAt(const DistributedBlocks& grids, const std::vector<SurfacePoint>& points);

/// The sets of points that coincide on the surfaces of `boxes`, one box of points in each grid.
/// Each set is in the order of the grids.
std::vector<std::vector<SurfacePoint>> sharedSurfacePoints(
  const DistributedBlocks& grids, const std::vector<Box>& boxes);

} // namespace vkern
