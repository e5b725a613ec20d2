// Turns the kernels' results into VTK's own arrays.
#pragma once

#include "measure/ValueRanges.h"

#include <vtkSmartPointer.h>

class vtkDataArray;

namespace vkern
{

/// Returns a VTK type for `type`. This is the type of `like`, if that is one of VTK's names for it.
int vtkTypeOf(ScalarType type, vtkDataArray* like = nullptr);

/// Returns an array without values, which can serve as the `like` of a new array.
vtkSmartPointer<vtkDataArray> newEmptyArray(int vtkType, const std::string& name);

/// Returns an array that takes over `memory`, which came from allocate() and holds interleaved
/// values of `shape`.
vtkSmartPointer<vtkDataArray> newPlainArray(int vtkType, const Shape& shape, Buffer memory);

/// Also gives the array the type and labels of `like`, and the ranges in `measured` if it has any.
vtkSmartPointer<vtkDataArray> newPlainArray(
  vtkDataArray* like, const Shape& shape, Buffer memory, ValueRanges measured = {});

/// Spares an array from newPlainArray() the search for its ranges, until the array is modified.
void setMeasured(vtkDataArray* array, ValueRanges measured);

} // namespace vkern
