// Shows VTK's arrays to the kernels as sources.
#pragma once

#include "Arrays/vtkOnDemandArray.h"

class vtkAbstractArray;

namespace vkern
{

/// Returns whether the kernels can read the array. They cannot read bits, strings, variants or a
/// null array.
bool holdsNumbers(vtkAbstractArray* array);

/// Returns the kernels' type for any numeric VTK type but VTK_BIT.
ScalarType scalarTypeOfVtk(int vtkType);

/// Returns the values of an array that holdsNumbers() and lies on a lattice of `size`. Nothing is
/// copied or expanded. The array must outlive the result.
std::shared_ptr<const Source> sourceOf(vtkDataArray* array, const Index3& size);

/// Returns backingOf() an array on a lattice of `size`, brought up to date. If the array may have
/// been written to, its values are compared with the source. Where they differ, they are encoded
/// again on `backend` if the encoding survives writes. Otherwise the result has no source.
Backing currentBackingOf(vtkDataArray* array, const Index3& size, Backend backend = Backend::Cpu);

} // namespace vkern
