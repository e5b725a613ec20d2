#pragma once

#include "core/Box.h"

#include <vector>

class vtkDataArray;
class vtkDataSet;
class vtkPoints;

namespace vkern
{

/// Gives the points of a structured grid to any number of threads at once.
class GridPoints
{
public:
  explicit GridPoints(vtkDataSet* grid);

  /// `index` counts from the first point of the grid's extent.
  std::array<double, 3> at(const Index3& index) const;

  /// Returns the steps from a cell's first point to each of its corners, in VTK's order for a
  /// vertex, a line, a quad or a hexahedron that is not inside out.
  std::vector<Index3> cornerSteps() const;

  /// The grid must have three axes longer than one.
  bool isLeftHandedAt(const Index3& cell) const;

private:
  Box extent_;
  std::array<double, 16> transform_{};      // of an image
  std::array<std::vector<double>, 3> axes_; // of a rectilinear grid
  vtkPoints* points_ = nullptr;             // of a curvilinear one
};

/// Gives a curvilinear grid new points, and leaves the datasets that shared its points as they are.
void setPointsOf(vtkDataSet* grid, vtkDataArray* positions);

} // namespace vkern
