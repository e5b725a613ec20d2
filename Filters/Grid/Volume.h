// The grids of a dataset, their extents and their arrays.
#pragma once

#include "Grid/DistributedBlocks.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

class vtkDataObject;
class vtkDataSet;
class vtkDataSetAttributes;

namespace vkern
{

/// The boxes of a sparse grid have a cell array of this name.
inline constexpr const char* kActiveVoxels = "ActiveVoxels";

/// Returns whether the data has the arrays of boxes, even if it has been cut.
bool looksLikeBoxes(vtkDataObject* data);

/// Null for anything but a grid.
const int* extentOf(vtkDataObject* data);
Box boxOf(const int extent[6]);
std::array<int, 6> asExtent(const Box& points);
void setExtent(vtkDataObject* grid, const Box& points);
Index3 sizeOf(vtkDataSet* grid, bool ofCells);
vtkDataSetAttributes* attributesOf(vtkDataSet* grid, bool ofCells);

/// As VTK's sources split a grid. Empty for a piece that gets nothing.
Box pieceOf(const Box& points, int piece, int pieces, int ghostLayers = 0);

/// A slice through cell data has the cells that begin at it, or the last ones.
Box cellsOf(const Box& points, const Index3& cellCounts);

/// Throws InputError unless the array has a tuple for each place of the lattice.
void requireLength(vtkAbstractArray* array, const Index3& size, bool isOnCells);

/// Whether both have one type and number of components. `array` may be null.
bool isLike(vtkAbstractArray* array, vtkAbstractArray* model);

/// The name, component names, lookup table and information keys.
void copyLabels(vtkAbstractArray* from, vtkAbstractArray* to);

/// Adds `array` to `to`, in the roles that `model` has in `from`, such as that of the scalars.
void addInRolesOf(vtkAbstractArray* model, vtkDataSetAttributes* from, vtkAbstractArray* array,
  vtkDataSetAttributes* to);

/// The box around the extents of all.
Box boundingExtentOf(const DistributedBlocks& grids);

/// Those that are not empty.
DistributedBlocks gridsOf(vtkDataObject* data, const Ranks& ranks);

/// Likewise, but throws InputError if there is data and no grid.
DistributedBlocks requireGrids(vtkDataObject* data, const Ranks& ranks);

/// Makes `output` a copy of `input` that shares its arrays but none of its grids, and gives
/// requireGrids() of that. Other blocks of a composite pass through.
DistributedBlocks copyVolume(vtkDataObject* input, vtkDataObject* output, const Ranks& ranks = {});

/// Whether any grid has an array on its cells, or points.
bool haveArrays(const DistributedBlocks& grids, bool ofCells);

} // namespace vkern
