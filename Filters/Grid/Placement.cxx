#include "Grid/Placement.h"

#include "Grid/SharedFacePoints.h"
#include "Grid/Volume.h"
#include "core/Overlaps.h"

#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkRectilinearGrid.h>

#include <cmath>
#include <map>
#include <set>

namespace vkern
{
namespace
{

using Offsets = std::optional<std::vector<Index3>>;

template <class Visit>
void forEachCorner(const Box& box, Visit visit)
{
  for (int corner = 0; corner < 8; ++corner)
  {
    visit(perAxis(
      [&](int axis) { return box.origin[axis] + (corner >> axis & 1) * (box.size[axis] - 1); }));
  }
}

/// Each image's corners must be points of the first one's lattice, all at one offset.
Offsets placeImages(const DistributedBlocks& grids)
{
  auto* reference = vtkImageData::SafeDownCast(grids.front());
  std::vector<Index3> offsets(grids.size());
  bool fits = true;
  for (std::size_t grid = 1; grid < grids.size(); ++grid)
  {
    const Box all = boxOf(extentOf(grids[grid]));
    forEachCorner(all,
      [&](const Index3& position)
      {
        double place[3];
        reference->TransformPhysicalPointToContinuousIndex(
          pointOf(grids[grid], position).data(), place);
        for (int axis = 0; axis < 3; ++axis)
        {
          const double offset = place[axis] - static_cast<double>(position[axis]);
          fits &= std::abs(offset) < VTK_INT_MAX;
          offsets[grid][axis] =
            fits && position == all.origin ? std::llround(offset) : offsets[grid][axis];
          fits &= std::abs(offset - static_cast<double>(offsets[grid][axis])) < kPlacingTolerance;
        }
      });
  }
  return fits ? Offsets(offsets) : std::nullopt;
}

/// Numbers the distinct coordinates of all grids on `axis`. Each grid's must be consecutive.
bool placeOnAxis(const DistributedBlocks& grids, int axis, std::vector<Index3>& offsets)
{
  struct Mark
  {
    double coordinate;
    double spacing; // to a neighbour in its grid, or infinite
    std::size_t grid;
    Index index;
  };
  std::vector<Mark> marks;
  bool descends = false;
  for (std::size_t grid = 0; grid < grids.size(); ++grid)
  {
    const Box all = boxOf(extentOf(grids[grid]));
    const auto at = [&](Index index)
    {
      Index3 position = all.origin;
      position[axis] = index;
      return pointOf(grids[grid], position)[axis];
    };
    for (Index index = all.origin[axis]; index < all.end(axis); ++index)
    {
      const Index lower = std::min(index, all.end(axis) - 2);
      const double step = all.size[axis] > 1 ? at(lower + 1) - at(lower) : HUGE_VAL;
      if (!std::isfinite(at(index)))
      {
        return false;
      }
      descends |= step < 0;
      marks.push_back({ at(index), std::abs(step), grid, index });
    }
  }
  std::sort(marks.begin(), marks.end(), [&](const Mark& a, const Mark& b)
    { return descends ? a.coordinate > b.coordinate : a.coordinate < b.coordinate; });

  std::vector<std::optional<Index>> found(grids.size());
  Index place = 0;
  Index reach = 0; // the last place of the grids so far
  const Mark* previous = &marks.front();
  for (const Mark& mark : marks)
  {
    const double gap = std::abs(mark.coordinate - previous->coordinate);
    const double spacing = std::min(mark.spacing, previous->spacing);
    if (gap > (std::isinf(spacing) ? 0 : kPlacingTolerance * spacing))
    {
      // Grids that share no point are neighbours if their extents say so, or the gap is like a
      // cell.
      const bool isApart = place == reach && mark.index != previous->index + 1 &&
        gap > 1.5 * std::max(mark.spacing, previous->spacing);
      place += isApart ? 2 : 1;
    }
    if (found[mark.grid].value_or(place - mark.index) != place - mark.index)
    {
      return false;
    }
    found[mark.grid] = offsets[mark.grid][axis] = place - mark.index;
    reach = std::max(reach, boxOf(extentOf(grids[mark.grid])).end(axis) - 1 + place - mark.index);
    previous = &mark;
  }
  return true;
}

Offsets placeRectilinear(const DistributedBlocks& grids)
{
  std::vector<Index3> offsets(grids.size());
  return placeOnAxis(grids, 0, offsets) && placeOnAxis(grids, 1, offsets) &&
      placeOnAxis(grids, 2, offsets)
    ? Offsets(offsets)
    : std::nullopt;
}

class CurvilinearPlacer
{
public:
  CurvilinearPlacer(const DistributedBlocks& grids, const std::vector<Box>& corners)
    : grids_(grids)
    , corners_(corners)
  {
  }

  /// By their extents if those fit, and otherwise by the points that they share.
  Offsets place() const
  {
    std::vector<Index3> offsets(grids_.size());
    return fitsEverywhere(offsets) || (followSharedPoints(offsets) && fitsEverywhere(offsets))
      ? Offsets(offsets)
      : std::nullopt;
  }

private:
  /// Two grids, the second's indices moved by the offset.
  using Joint = std::tuple<std::size_t, std::size_t, Index3>;

  /// Those whose grids have the same points where their indices overlap.
  std::vector<Joint> fitting(const std::vector<Joint>& joints) const
  {
    std::vector<SurfacePoint> points;
    for (const Joint& joint : joints)
    {
      const auto& [first, second, offset] = joint;
      forEachCorner(corners_[first].intersection(corners_[second].movedBy(offset)),
        [&](const Index3& position)
        {
          points.push_back({ std::get<0>(joint), position });
          points.push_back({ std::get<1>(joint), minus(position, std::get<2>(joint)) });
        });
    }
    const std::vector<Spot> spots = spotsAt(grids_, points);
    std::vector<Joint> found;
    auto spot = spots.begin();
    for (const Joint& joint : joints)
    {
      bool fits = true;
      for (int corner = 0; corner < 8; ++corner, spot += 2)
      {
        fits &= std::sqrt(vtkMath::Distance2BetweenPoints(
                  spot[0].point.data(), spot[1].point.data())) <= spot[0].tolerance;
      }
      found.insert(found.end(), fits ? 1 : 0, joint);
    }
    return found;
  }

  bool fitsEverywhere(const std::vector<Index3>& offsets) const
  {
    const std::vector<Box> placed = generated(
      grids_.size(), [&](std::size_t grid) { return corners_[grid].movedBy(offsets[grid]); });
    const auto joints = mapped(overlapsAmong(placed), [&](const auto& pair)
      { return Joint(pair.first, pair.second, minus(offsets[pair.second], offsets[pair.first])); });
    return fitting(joints).size() == joints.size();
  }

  bool followSharedPoints(std::vector<Index3>& offsets) const
  {
    std::set<Joint> joints;
    for (const std::vector<SurfacePoint>& copies : sharedSurfacePoints(grids_, corners_))
    {
      const SurfacePoint& first = copies.front();
      for (const SurfacePoint& copy : copies)
      {
        if (copy.grid != first.grid)
        {
          joints.emplace(first.grid, copy.grid, minus(first.position, copy.position));
        }
      }
    }
    std::vector<std::map<std::size_t, Index3>> neighbours(grids_.size());
    for (const auto& [first, second, offset] : fitting({ joints.begin(), joints.end() }))
    {
      neighbours[first].try_emplace(second, offset);
      neighbours[second].try_emplace(first, minus({}, offset));
    }
    std::vector<std::size_t> reached{ 0 };
    std::vector<bool> isReached(grids_.size());
    isReached.front() = true;
    for (std::size_t next = 0; next < reached.size(); ++next)
    {
      for (const auto& [neighbour, offset] : neighbours[reached[next]])
      {
        if (!isReached[neighbour])
        {
          isReached[neighbour] = true;
          offsets[neighbour] = plus(offset, offsets[reached[next]]);
          reached.push_back(neighbour);
        }
      }
    }
    return reached.size() == grids_.size();
  }

  const DistributedBlocks& grids_;
  const std::vector<Box>& corners_;
};

void keepLowestIndices(std::vector<Index3>& offsets, const std::vector<Box>& corners)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    std::size_t lowest = 0;
    for (std::size_t grid = 1; grid < offsets.size(); ++grid)
    {
      const auto startOf = [&](std::size_t index)
      { return corners[index].origin[axis] + offsets[index][axis]; };
      lowest = startOf(grid) < startOf(lowest) ? grid : lowest;
    }
    const Index shift = offsets[lowest][axis];
    for (Index3& offset : offsets)
    {
      offset[axis] -= shift;
    }
  }
}

template <class Kind>
bool areAll(const DistributedBlocks& grids)
{
  return allOf(grids, [](vtkDataSet* grid) { return Kind::SafeDownCast(grid); });
}

} // namespace

Offsets offsetsOnOneLattice(const DistributedBlocks& grids, const std::vector<Box>& corners)
{
  Offsets offsets = grids.size() == 1   ? std::vector<Index3>(1)
    : areAll<vtkImageData>(grids)       ? placeImages(grids)
    : areAll<vtkRectilinearGrid>(grids) ? placeRectilinear(grids)
                                        : CurvilinearPlacer(grids, corners).place();
  if (offsets)
  {
    keepLowestIndices(*offsets, corners);
  }
  return offsets;
}

} // namespace vkern
