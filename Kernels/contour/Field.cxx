#include "contour/Field.h"

#include "core/Collections.h"

#include <cmath>

namespace vkern::contour
{

std::vector<const BoxReader*> Grid::carriedReaders() const
{
  const auto readerOf = [](const Array& array) { return &array.values; };
  std::vector<const BoxReader*> readers = mapped(pointArrays, readerOf);
  append(readers, mapped(cellArrays, readerOf));
  return readers;
}

Field::Field(const Grid& grid, const Array& scalars, const BoxRanges& ranges, double isovalue)
  : grid_(&grid)
  , scalars_(&scalars)
  , scalarRanges_(&ranges)
  , isovalue_(isovalue)
{
}

Field::Field(const Grid& grid, const Double3& origin, const Double3& normal)
  : grid_(&grid)
{
  plane_ = { perAxis([&](int axis) { return dot(grid.axes[axis], normal); }),
    dot(perAxis([&](int axis) { return grid.origin[axis] - origin[axis]; }), normal) };
  for (int axis = 0; axis < 3; ++axis)
  {
    if (grid.positions)
    {
      positionRanges_.emplace_back(grid.positions->values.pieces(), axis);
    }
    else if (grid.size[axis] == 1) // The kernels move such an axis, which must not change a sum.
    {
      plane_.offset += plane_.weights[axis] * coordinatesIn({ {}, grid.size }, axis).lowest;
      plane_.weights[axis] = 0;
    }
  }
}

void Field::cutAtFace(const Interval& onAllGrids)
{
  const double rounding = 1e-12 * (onAllGrids.highest - onAllGrids.lowest);
  const auto isZero = [&](double value) { return std::abs(value) <= rounding && rounding > 0; };
  const auto [lowest, highest] = rangeIn({ {}, grid_->size });
  if (!std::isfinite(rounding))
  {
    return;
  }

  // Points on the plane count as above it, so the lowest face needs the opposite normal.
  if (isZero(onAllGrids.lowest) && isZero(lowest))
  {
    plane_ = { perAxis([&](int axis) { return -plane_.weights[axis]; }), -plane_.offset };
    isovalue_ = -lowest;
  }
  else if (isZero(onAllGrids.highest) && isZero(highest))
  {
    isovalue_ = highest;
  }
}

std::vector<const BoxReader*> Field::readers() const
{
  std::vector<const BoxReader*> readers{ scalars_ ? &scalars_->values : nullptr,
    grid_->positions ? &grid_->positions->values : nullptr,
    grid_->blankPoints ? &grid_->blankPoints->flags : nullptr,
    grid_->blankCells ? &grid_->blankCells->flags : nullptr };
  eraseIf(readers, std::logical_not());
  return readers;
}

Interval Field::coordinatesIn(const Box& box, int axis) const
{
  if (grid_->positions)
  {
    return positionRanges_[axis].in(box);
  }
  const auto at = [&coordinates = grid_->coordinates[axis]](Index index)
  { return coordinates.empty() ? static_cast<double>(index) : coordinates[index]; };
  const auto [lowest, highest] = std::minmax({ at(box.origin[axis]), at(box.end(axis) - 1) });
  return { lowest, highest };
}

Interval Field::rangeIn(const Box& box) const
{
  if (scalars_)
  {
    return scalarRanges_->in(box);
  }

  // The terms are added in the order of Plane::at(), so the ends are rounded as the values are.
  Interval range{ plane_.offset, plane_.offset };
  for (int axis = 2; axis >= 0; --axis)
  {
    const auto [lowest, highest] = coordinatesIn(box, axis);
    if (lowest > highest)
    {
      return {};
    }
    if (const double weight = plane_.weights[axis]; weight != 0)
    {
      range.lowest += weight * (weight > 0 ? lowest : highest);
      range.highest += weight * (weight > 0 ? highest : lowest);
    }
  }
  return range.lowest <= range.highest ? range : BrickRanges::kEverything;
}

} // namespace vkern::contour
