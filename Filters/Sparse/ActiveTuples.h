// What the arrays of several grids hold at their active voxels, grid after grid.
#pragma once

#include "exec/Backend.h"
#include "sparse/BlockMap.h"

class vtkDataSet;
class vtkDataSetAttributes;

namespace vkern
{

/// Selects some points or cells of a grid. The map's channels stand for the arrays of their names.
struct ActiveVoxels
{
  vtkDataSet* grid;
  sparse::BlockMap map;
};

/// Returns where each part's voxels start among all voxels, followed by the total.
std::vector<Index> startsOf(const std::vector<ActiveVoxels>& parts);

/// Adds the active tuples of each array that all parts have with one type and number of components,
/// except the ghost array. `parts` must not be empty.
void addActiveTuples(
  const std::vector<ActiveVoxels>& parts, bool ofCells, Backend backend, vtkDataSetAttributes* to);

} // namespace vkern
