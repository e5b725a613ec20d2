// Finds the points at which grids touch.
#pragma once

#include "Grid/DistributedBlocks.h"

namespace vkern
{

/// Points are the same if they are closer than this share of the spacing.
inline constexpr double kPlacingTolerance = 1e-2;

/// Returns the coordinates of a point. `position` is in the grid's extent.
std::array<double, 3> pointOf(vtkDataSet* grid, const Index3& position);

/// Returns the distance below which another point counts as the same point.
double toleranceAt(vtkDataSet* grid, const Index3& position);

struct SurfacePoint
{
  std::size_t grid;
  Index3 position;
};

/// Holds the results of pointOf() and toleranceAt().
struct Spot
{
  std::array<double, 3> point;
  double tolerance;
};

/// Returns the spot of each point, on whichever rank the point lies. Collective.
std::vector<Spot> spotsAt(const DistributedBlocks& grids, const std::vector<SurfacePoint>& points);

/// Returns the sets of points that coincide on the surfaces of `boxes`, which has one box of points
/// for each grid. Each set is in the order of the grids. Collective.
std::vector<std::vector<SurfacePoint>> sharedSurfacePoints(
  const DistributedBlocks& grids, const std::vector<Box>& boxes);

} // namespace vkern
