#include "Grid/SharedFacePoints.h"

#include "Grid/Volume.h"

#include <vtkMath.h>
#include <vtkPolyData.h>
#include <vtkStaticPointLocator.h>

#include <cmath>
#include <map>

namespace vkern
{
namespace
{

/// Along an axis on which the grid is flat, the box has no surface.
template <class Visit>
void forEachOnSurface(const Box& box, const Index3& gridSize, Visit visit)
{
  for (Index row = 0; row < box.size[1] * box.size[2]; ++row)
  {
    const Index3 start{ 0, row % box.size[1], row / box.size[1] };
    const auto isOnFace = [&](int axis)
    { return gridSize[axis] > 1 && (start[axis] == 0 || start[axis] == box.size[axis] - 1); };
    const bool isWholeRow = isOnFace(1) || isOnFace(2);
    if (!isWholeRow && gridSize[0] == 1)
    {
      continue;
    }
    for (Index x = 0; x < box.size[0]; x += isWholeRow ? 1 : std::max<Index>(box.size[0] - 1, 1))
    {
      visit(plus({ x, start[1], start[2] }, box.origin));
    }
  }
}

} // namespace

std::array<double, 3> pointOf(vtkDataSet* grid, const Index3& position)
{
  const Box all = boxOf(extentOf(grid));
  std::array<double, 3> point{};
  grid->GetPoint(flatten(minus(position, all.origin), all.size), point.data());
  return point;
}

double toleranceAt(vtkDataSet* grid, const Index3& position)
{
  const Box all = boxOf(extentOf(grid));
  const std::array<double, 3> point = pointOf(grid, position);
  double nearest = 0;
  for (int axis = 0; axis < 3; ++axis)
  {
    Index3 neighbour = position;
    neighbour[axis] += position[axis] > all.origin[axis] ? -1 : all.size[axis] > 1;
    const double distance =
      std::sqrt(vtkMath::Distance2BetweenPoints(point.data(), pointOf(grid, neighbour).data()));
    nearest = distance > 0 && (nearest == 0 || distance < nearest) ? distance : nearest;
  }
  return kPlacingTolerance * nearest;
}

std::vector<Spot> spotsAt(const DistributedBlocks& grids, const std::vector<SurfacePoint>& points)
{
  return grids.fromOwners(mapped(points, &SurfacePoint::grid),
    [&](std::size_t place)
    {
      const auto& [grid, position] = points[place];
      return Spot{ pointOf(grids[grid], position), toleranceAt(grids[grid], position) };
    });
}

std::vector<std::vector<SurfacePoint>> sharedSurfacePoints(
  const DistributedBlocks& grids, const std::vector<Box>& boxes)
{
  std::vector<SurfacePoint> all;
  for (std::size_t grid = 0; grid < grids.size(); ++grid)
  {
    forEachOnSurface(boxes[grid], sizeOf(grids[grid], false),
      [&](const Index3& position) { all.push_back({ grid, position }); });
  }
  std::vector<SurfacePoint> surface;
  vtkNew<vtkPoints> points;
  points->SetDataTypeToDouble();
  double tolerance = HUGE_VAL;
  auto next = all.begin();
  for (const Spot& spot : spotsAt(grids, all))
  {
    if (const SurfacePoint& point = *next++; std::isfinite(vtkMath::Norm(spot.point.data())))
    {
      surface.push_back(point);
      points->InsertNextPoint(spot.point.data());
      tolerance = std::min(tolerance, spot.tolerance);
    }
  }
  if (surface.empty())
  {
    return {};
  }
  vtkNew<vtkPolyData> cloud;
  cloud->SetPoints(points);
  vtkNew<vtkStaticPointLocator> locator;
  locator->SetDataSet(cloud);
  locator->SetTraversalOrderToPointOrder();
  locator->BuildLocator();
  std::vector<vtkIdType> firstCopy(surface.size());
  locator->MergePoints(tolerance, firstCopy.data());

  std::map<vtkIdType, std::vector<SurfacePoint>> copiesOf;
  for (std::size_t point = 0; point < surface.size(); ++point)
  {
    if (firstCopy[point] != static_cast<vtkIdType>(point))
    {
      copiesOf.try_emplace(firstCopy[point], 1, surface[firstCopy[point]])
        .first->second.push_back(surface[point]);
    }
  }
  return mapped(copiesOf, [](auto& entry) { return std::move(entry.second); });
}

} // namespace vkern
