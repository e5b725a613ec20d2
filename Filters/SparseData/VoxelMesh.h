// Unstructured grids whose cells are boxes, cells or points of a structured one.
#pragma once

#include "measure/ValueRanges.h"
#include "sparse/Topology.h"

#include <vtkSmartPointer.h>

#include <string>
#include <vector>

class vtkDataArray;
class vtkPoints;
class vtkUnstructuredGrid;

namespace vkern
{

/// Holds doubles that several threads write and measure, part by part. VTK would find their ranges
/// on one core, and take several times as long as all other work.
class DoubleRows
{
public:
  DoubleRows(Index rows, int components, Index parts);

  /// `Row` is a double, or an array with a double for each component.
  template <class Row>
  Row& at(Index row) const
  {
    return static_cast<Row*>(memory_.get())[row];
  }

  void measure(Index part, const sparse::Span& rows, Stage& stage);

  /// Hands the values over. `components` are the components' names, if they have any.
  vtkSmartPointer<vtkDataArray> toArray(
    const std::string& name, const std::vector<const char*>& components = {});
  vtkSmartPointer<vtkPoints> toPoints();

private:
  Shape shape_;
  Buffer memory_;
  std::vector<ValueRanges> parts_;
};

/// Describes consecutive cells of a mesh that have one number of corners: 1, 2, 4 or 8.
struct CellRun
{
  sparse::Span cells;
  sparse::Span corners; // among those of all cells
  int cornersOfEach = 1;

  /// Returns the run that comes after this one.
  CellRun next(Index cellCount, std::size_t cornerCount) const;
};

/// Holds cells that several threads write, run by run.
class MeshCells
{
public:
  explicit MeshCells(const CellRun& last);

  /// Returns the memory for the point ids of the run's corners. Every cell must be laid with this
  /// method or with layOnOwnPoints().
  Index* lay(const CellRun& run) const;

  /// Gives each corner the point of its own number.
  void layOnOwnPoints(const CellRun& run) const;

  /// Hands the cells over.
  void moveInto(vtkUnstructuredGrid* mesh);

private:
  CellRun last_;
  Buffer types_;
  Buffer offsets_;
  Buffer ids_;
};

} // namespace vkern
