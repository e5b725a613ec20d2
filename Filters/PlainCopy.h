#pragma once

#include "runtime/Pipeline.h"

#include <vtkSmartPointer.h>

class vtkAbstractArray;
class vtkDataSet;

namespace vkern
{

/// A plain array with the values in `box` of one that lies on a lattice of `size`, and with its
/// name and labels. Of an on-demand array it reads only what the box touches.
vtkSmartPointer<vtkAbstractArray> plainCopyOf(vtkAbstractArray* array, const Index3& size,
  const Box& box, Backend backend, const Progress& progress);

/// Cuts `grid` down to the part of it in `extent`, with plain arrays. That may leave nothing.
void cropGrid(vtkDataSet* grid, const int extent[6], Backend backend, const Progress& progress);

} // namespace vkern
