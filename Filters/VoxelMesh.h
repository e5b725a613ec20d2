// Unstructured grids whose cells are boxes, cells or points of a structured one.
#pragma once

#include "measure/Comparison.h"
#include "sparse/Topology.h"

#include <vtkSmartPointer.h>

#include <string>
#include <vector>

class vtkDataArray;
class vtkPoints;
class vtkUnstructuredGrid;

namespace vkern
{

/// Doubles that several threads write and measure, part by part. VTK would find their ranges on one
/// core, and take several times as long as all else.
class DoubleRows
{
public:
  DoubleRows(Index rows, int components, Index parts);

  /// Row is a double or an array of as many as there are components.
  template <class Row>
  Row& at(Index row) const
  {
    return static_cast<Row*>(memory_.get())[row];
  }

  void measure(Index part, const sparse::Span& rows, Stage& stage);

  /// Hands the values over. `components` are their names, if they have any.
  vtkSmartPointer<vtkDataArray> toArray(
    const std::string& name, const std::vector<const char*>& components = {});
  vtkSmartPointer<vtkPoints> toPoints();

private:
  Shape shape_;
  Buffer memory_;
  std::vector<Comparison> parts_;
};

/// Cells of 1, 2, 4 or 8 corners, that several threads write.
class MeshCells
{
public:
  MeshCells(Index cells, int corners);

  Index* cornersOf(Index cell) const { return static_cast<Index*>(ids_.get()) + cell * corners_; }

  /// Must be called for all cells. If they have `ownPoints`, those are the next ones in turn.
  void lay(const sparse::Span& cells, bool ownPoints) const;

  /// Hands the cells over.
  vtkSmartPointer<vtkUnstructuredGrid> toMesh(vtkPoints* points);

private:
  Index cells_;
  int corners_;
  Buffer offsets_;
  Buffer ids_;
};

} // namespace vkern
