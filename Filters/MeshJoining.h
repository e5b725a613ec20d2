#pragma once

#include <vtkSmartPointer.h>

#include <vector>

class vtkUnstructuredGrid;

namespace vkern
{

/// As vtkAppendFilter would, but on all cores, for meshes from MeshCells. Keeps the arrays that all
/// parts with cells have, with one type and number of components.
void appendMeshes(
  const std::vector<vtkSmartPointer<vtkUnstructuredGrid>>& parts, vtkUnstructuredGrid* whole);

} // namespace vkern
