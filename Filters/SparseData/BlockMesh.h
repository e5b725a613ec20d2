// The second form of a sparse grid: a mesh with one cell per block, which carries the volume.
#pragma once

#include "exec/Backend.h"
#include "ranks/Ranks.h"

#include <vtkSmartPointer.h>

#include <string>

class vtkDataObject;
class vtkUnstructuredGrid;

namespace vkern
{

/// Draws the blocks of the volume's sparse arrays, and makes the mesh carry a copy of the volume.
/// Collective.
void fillBoxes(
  vtkDataObject* volume, vtkUnstructuredGrid* boxes, Backend backend, const Ranks& ranks = {});

/// Returns the extent of a grid, which for the volume of boxes spans all ranks' pieces. Returns
/// null for anything but a grid.
const int* wholeExtentOf(vtkDataObject* volume);

/// Returns the volume of boxes that are as fillBoxes() made them, and otherwise null. Its arrays
/// may be far too large to expand, so they must not reach a stock filter.
vtkDataObject* volumeIn(vtkDataObject* boxes);

/// Works as volumeIn(), but throws InputError if another filter has replaced one of the volume's
/// arrays on the boxes, since the volume still has the old values.
vtkDataObject* requireCurrentVolumeIn(vtkDataObject* boxes);

/// Returns the name of an array that another filter has added to whole boxes or replaced, or else
/// an empty string.
std::string arrayAddedTo(vtkDataObject* boxes);

} // namespace vkern
