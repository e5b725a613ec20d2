// What the arrays of several grids hold at their active voxels, grid after grid.
#pragma once

#include "exec/Backend.h"
#include "sparse/BlockMap.h"

class vtkDataSet;
class vtkDataSetAttributes;

namespace vkern
{

/// Some points or cells of a grid. The map's channels stand for the arrays of their names.
struct ActiveVoxels
{
  vtkDataSet* grid;
  sparse::BlockMap map;
};

/// Where each part's voxels start among those of all, and last where they end.
std::vector<Index> startsOf(const std::vector<ActiveVoxels>& parts);

/// Adds the arrays that all of one or more grids have, with one type and number of components, but
/// for the ghost array.
void addActiveTuples(
  const std::vector<ActiveVoxels>& parts, bool ofCells, Backend backend, vtkDataSetAttributes* to);

} // namespace vkern
