// The grids of a dataset, their extents and their arrays.
#pragma once

#include "Grid/DistributedBlocks.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

class vtkDataSetAttributes;

namespace vkern
{

/// The boxes of a sparse grid have a cell array of this name.
inline constexpr const char* kActiveVoxels = "ActiveVoxels";

/// Returns whether the data has the arrays of boxes, even if it has been cut.
bool looksLikeBoxes(vtkDataObject* data);

/// Returns null for anything but a grid.
const int* extentOf(vtkDataObject* data);
Box boxOf(const int extent[6]);
std::array<int, 6> asExtent(const Box& points);
void setExtent(vtkDataObject* grid, const Box& points);
Index3 sizeOf(vtkDataSet* grid, bool ofCells);
vtkDataSetAttributes* attributesOf(vtkDataSet* grid, bool ofCells);

/// Returns a rectilinear grid's three arrays of coordinates, or the array of a point set's points.
/// Returns no array for any other dataset, or for a point set without points.
std::vector<vtkDataArray*> geometryOf(vtkDataSet* block);

/// These list all arrays, and just the numeric ones.
std::vector<vtkAbstractArray*> arraysIn(vtkFieldData* arrays);
std::vector<vtkDataArray*> dataArraysIn(vtkFieldData* arrays);

/// Returns an empty string for an array without a name.
std::string nameOf(vtkAbstractArray* array);

/// Splits a grid as VTK's sources do. The box is empty for a piece that gets nothing.
Box pieceOf(const Box& points, int piece, int pieces, int ghostLayers = 0);

/// Returns the cells between the points. A slice has the cells that begin at it, or the last layer.
Box cellsOf(const Box& points, const Index3& cellCounts);

/// Throws InputError unless the array has a tuple for each place of the lattice.
void requireLength(vtkAbstractArray* array, const Index3& size, bool isOnCells);

/// Returns whether both arrays have one type and number of components. `array` may be null.
bool isLike(vtkAbstractArray* array, vtkAbstractArray* model);

/// Copies the name, component names, lookup table and information keys.
void copyLabels(vtkAbstractArray* from, vtkAbstractArray* to);

/// Adds `array` to `to`, in the roles that `model` has in `from`, such as that of the scalars.
void addInRolesOf(vtkAbstractArray* model, vtkDataSetAttributes* from, vtkAbstractArray* array,
  vtkDataSetAttributes* to);

/// Returns the box around the extents of all grids.
Box boundingExtentOf(const DistributedBlocks& grids);

/// Returns the grids of `data` that are not empty. Collective.
DistributedBlocks gridsOf(vtkDataObject* data, const Ranks& ranks);

/// Works as gridsOf(), but throws InputError if there is data and no grid. Collective.
DistributedBlocks requireGrids(vtkDataObject* data, const Ranks& ranks);

/// Makes `output` a copy of `input` that shares its arrays but none of its grids, and returns
/// requireGrids() of the copy. Other blocks of a composite pass through. Collective.
DistributedBlocks copyVolume(vtkDataObject* input, vtkDataObject* output, const Ranks& ranks = {});

} // namespace vkern
