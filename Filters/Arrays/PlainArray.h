// The kernels' results as VTK's own arrays.
#pragma once

#include "measure/Comparison.h"

#include <vtkSmartPointer.h>

class vtkDataArray;

namespace vkern
{

/// That of `like` if it is one of VTK's names for `type`.
int vtkTypeOf(ScalarType type, vtkDataArray* like = nullptr);

/// Takes over `memory`, which came from allocate() and holds interleaved values of `shape`.
vtkSmartPointer<vtkDataArray> newPlainArray(int vtkType, const Shape& shape, Buffer memory);

/// Likewise, with the type and labels of `like`, and with `measured` for its ranges.
vtkSmartPointer<vtkDataArray> newPlainArray(
  vtkDataArray* like, const Shape& shape, Buffer memory, Comparison measured);

/// Spares an array from newPlainArray() the search for its ranges, until it is modified.
void setMeasured(vtkDataArray* array, Comparison measured);

} // namespace vkern
