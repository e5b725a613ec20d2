// Unstructured grids whose cells are boxes, cells or points of a structured one.
#pragma once

#include "runtime/Memory.h"

#include <vtkSmartPointer.h>

#include <string>
#include <vector>

class vtkDataArray;
class vtkDataSet;
class vtkPoints;
class vtkUnstructuredGrid;

namespace vkern
{

/// The points of a structured grid, for any number of threads at once.
class GridPoints
{
public:
  explicit GridPoints(vtkDataSet* grid);

  /// `index` counts from the first point of the grid's extent.
  std::array<double, 3> at(const Index3& index) const;

  /// From a cell's first point to each of its corners, in VTK's order for a vertex, a line, a quad
  /// or a hexahedron that is not inside out.
  std::vector<Index3> cornerSteps() const;

private:
  Box extent_;
  std::array<double, 16> transform_{};      // of an image
  std::array<std::vector<double>, 3> axes_; // of a rectilinear grid
  vtkPoints* points_ = nullptr;             // of a curvilinear one
};

/// A plain array that takes over allocate()d memory, and knows its ranges. `components` are
/// their names, if there are several.
vtkSmartPointer<vtkDataArray> adoptDoubles(Buffer values, Index tuples, const std::string& name,
  const std::vector<const char*>& components = {});

/// Takes over allocate()d memory. Each cell has 1, 2, 4 or 8 `corners` among the vtkIdTypes of
/// `connectivity`, or without those the next points in turn.
vtkSmartPointer<vtkUnstructuredGrid> newMesh(
  Buffer positions, Index points, Buffer connectivity, Index cells, int corners);

/// Keeps the arrays that all parts have.
void appendMeshes(
  const std::vector<vtkSmartPointer<vtkUnstructuredGrid>>& parts, vtkUnstructuredGrid* whole);

} // namespace vkern
