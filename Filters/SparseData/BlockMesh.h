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

/// Draws the blocks of the volume's sparse arrays, and has the mesh carry a copy of the volume.
void fillBoxes(
  vtkDataObject* volume, vtkUnstructuredGrid* boxes, Backend backend, const Ranks& ranks = {});

/// Of a grid, or of all ranks' pieces if it is the volume of boxes. Null for anything but a grid.
const int* wholeExtentOf(vtkDataObject* volume);

/// The volume of boxes that are as fillBoxes() made them, and else null. Its arrays may be far too
/// large to expand, so they must not reach a stock filter.
vtkDataObject* volumeIn(vtkDataObject* boxes);

/// As volumeIn(), but throws InputError if another filter has replaced one of the volume's arrays
/// on the boxes, since the volume still has the old values.
vtkDataObject* requireCurrentVolumeIn(vtkDataObject* boxes);

/// The name of an array that another filter has added to whole boxes or replaced, or nothing.
std::string arrayAddedTo(vtkDataObject* boxes);

} // namespace vkern
