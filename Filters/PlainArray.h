// The kernels' results as VTK's own arrays.
#pragma once

#include "measure/Comparison.h"

#include <vtkSmartPointer.h>

class vtkDataArray;

namespace vkern
{

int vtkTypeOf(ScalarType type);

/// Takes over `memory`, which came from allocate() and holds interleaved values of `shape`.
vtkSmartPointer<vtkDataArray> newPlainArray(int vtkType, const Shape& shape, Buffer memory);

/// Spares an array from newPlainArray() the search for its ranges, until it is modified.
void setMeasured(vtkDataArray* array, Comparison measured);

} // namespace vkern
