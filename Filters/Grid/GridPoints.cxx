#include "Grid/GridPoints.h"

#include "Grid/Volume.h"
#include "core/Error.h"

#include <vtkImageData.h>
#include <vtkMath.h>
#include <vtkMatrix4x4.h>
#include <vtkPointSet.h>

namespace vkern
{

GridPoints::GridPoints(vtkDataSet* grid)
  : extent_(boxOf(extentOf(grid)))
{
  if (auto* image = vtkImageData::SafeDownCast(grid))
  {
    std::copy_n(
      image->GetIndexToPhysicalMatrix()->GetData(), transform_.size(), transform_.begin());
  }
  else if (grid->IsA("vtkRectilinearGrid"))
  {
    const std::vector<vtkDataArray*> coordinates = geometryOf(grid);
    for (int axis = 0; axis < 3; ++axis)
    {
      requireLength(coordinates[axis], { extent_.size[axis], 1, 1 }, false);
      axes_[axis] = generated(
        extent_.size[axis], [&](Index index) { return coordinates[axis]->GetComponent(index, 0); });
    }
  }
  else
  {
    points_ = vtkPointSet::SafeDownCast(grid)->GetPoints();
    if (!points_ || points_->GetNumberOfPoints() != product(extent_.size))
    {
      throw InputError("A curvilinear grid does not have a point for each place of its extent.");
    }
  }
}

std::array<double, 3> GridPoints::at(const Index3& index) const
{
  std::array<double, 3> point{};
  if (points_)
  {
    points_->GetPoint(flatten(index, extent_.size), point.data());
    return point;
  }
  if (!axes_[0].empty())
  {
    return { axes_[0][index[0]], axes_[1][index[1]], axes_[2][index[2]] };
  }
  const auto along = [&](int axis)
  { return static_cast<double>(index[axis] + extent_.origin[axis]); };
  for (int axis = 0; axis < 3; ++axis)
  {
    const double* row = transform_.data() + 4 * axis;
    point[axis] = row[0] * along(0) + row[1] * along(1) + row[2] * along(2) + row[3];
  }
  return point;
}

std::vector<Index3> GridPoints::cornerSteps() const
{
  std::vector<Index3> steps(1);
  for (int axis = 0; axis < 3; ++axis)
  {
    const std::size_t count = extent_.size[axis] > 1 ? steps.size() : 0;
    for (std::size_t corner = 0; corner < count; ++corner)
    {
      steps.push_back(steps[corner]);
      steps.back()[axis] = 1;
    }
    if (count == 2) // a quad's corners go round
    {
      std::swap(steps[2], steps[3]);
    }
  }
  if (steps.size() == 8 && isLeftHandedAt({}))
  {
    std::rotate(steps.begin(), steps.begin() + 4, steps.end());
  }
  return steps;
}

bool GridPoints::isLeftHandedAt(const Index3& cell) const
{
  double edges[3][3];
  for (int axis = 0; axis < 3; ++axis)
  {
    const Index3 next = plus(cell, { axis == 0, axis == 1, axis == 2 });
    vtkMath::Subtract(at(next).data(), at(cell).data(), edges[axis]);
  }
  return vtkMath::Determinant3x3(edges) < 0;
}

void setPointsOf(vtkDataSet* grid, vtkDataArray* positions)
{
  vtkNew<vtkPoints> points;
  points->SetData(positions);
  vtkPointSet::SafeDownCast(grid)->SetPoints(points);
}

} // namespace vkern
