#include "Viewing/Levels.h"

#include "core/Overlaps.h"

#include <vtkMatrix4x4.h>

namespace vkern
{
namespace
{

// OpenGL promises 3D textures of this side from version 4.1 on.
constexpr Index kLongestSide = 2048;

// The part in view is found to this share of the volume's side.
constexpr Index kStepsPerSide = 128;

vtkSmartPointer<vtkDataSet> outlineOf(const Lattice& lattice)
{
  const Index3 size = lattice.size(false);
  const auto rowOn = [&](int axis) { return downsample::CubeRow{ size[axis], size[axis] }; };
  return lattice.coarseGrid({ perAxis(rowOn), std::nullopt }, { {}, size });
}

} // namespace

Levels::Levels(const Lattice& lattice, const VolumeArray& array)
  : Levels(outlineOf(lattice), array)
{
}

Levels::Levels(vtkDataSet* outline, const VolumeArray& array)
  : size_(sizeOf(outline, false))
  , positions_(outline)
  , isOfCells_(array.isOnCells)
  , tupleBytes_(Index{ array.pieces.front().array->GetDataTypeSize() } *
      array.pieces.front().array->GetNumberOfComponents())
{
  outline->GetBounds(bounds_.data());
}

Box Levels::partInView(const std::array<double, 16>& toClip) const
{
  Box visible;
  addVisible(whole(), toClip, visible);
  return visible;
}

void Levels::addVisible(const Box& points, const std::array<double, 16>& toClip, Box& visible) const
{
  if (visible.contains(points))
  {
    return;
  }
  // A bit for each side of the view tells whether a corner lies beyond it.
  unsigned ofAll = ~0U;
  unsigned ofAny = 0;
  for (int corner = 0; corner < 8; ++corner)
  {
    const auto [x, y, z] = positions_.at(perAxis(
      [&](int axis) { return corner >> axis & 1 ? points.end(axis) - 1 : points.origin[axis]; }));
    double clip[4] = { x, y, z, 1 };
    vtkMatrix4x4::MultiplyPoint(toClip.data(), clip, clip);
    const unsigned beyond = (clip[0] < -clip[3] ? 1U : 0U) | (clip[0] > clip[3] ? 2U : 0U) |
      (clip[1] < -clip[3] ? 4U : 0U) | (clip[1] > clip[3] ? 8U : 0U);
    ofAll &= beyond;
    ofAny |= beyond;
  }
  const Index3 steps = perAxis(
    [&](int axis) { return (points.size[axis] - 2) / ceilDiv(size_[axis], kStepsPerSide); });
  const auto axis = static_cast<int>(std::max_element(steps.begin(), steps.end()) - steps.begin());
  if (ofAll == 0 && (ofAny == 0 || steps[axis] == 0))
  {
    visible = visible.boundingUnion(points);
  }
  else if (ofAll == 0)
  {
    const Index middle = points.origin[axis] + points.size[axis] / 2;
    addVisible(points.between(axis, points.origin[axis], middle + 1), toClip, visible);
    addVisible(points.between(axis, middle, points.end(axis)), toClip, visible);
  }
}

Level Levels::levelOf(const Box& part, Index factor) const
{
  Level level;
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index cells = size_[axis] - 1;
    Index side = factor;
    while (side > cells && side > 1) // A thin volume keeps two points.
    {
      side /= 2;
    }
    const Index last = isOfCells_ ? ceilDiv(cells, side) : cells / side;
    level.points[axis] = { size_[axis], last + 1, side };
    level.values[axis] = isOfCells_ ? downsample::CubeRow{ cells, last, side } : level.points[axis];
    level.box = level.box.between(axis, std::min(part.origin[axis] / side, last - 1),
      std::min(ceilDiv(part.end(axis) - 1, side), last) + 1);
  }
  return level;
}

Level Levels::finest(const Box& part, Index bytes) const
{
  for (Index factor = 1;; factor *= 2)
  {
    const Level level = levelOf(part, factor);
    const Index3 size = perAxis([&](int axis) { return level.box.size[axis] - isOfCells_; });
    const Index longest = *std::max_element(level.box.size.begin(), level.box.size.end());
    if (longest <= 3 || (longest <= kLongestSide && product(size) * tupleBytes_ <= bytes))
    {
      return level;
    }
  }
}

} // namespace vkern
