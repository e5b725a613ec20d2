// VTK's arrays as the kernels' sources.
#pragma once

#include "Arrays/vtkOnDemandArray.h"

class vtkAbstractArray;

namespace vkern
{

/// Whether the kernels can read it, which they cannot bits, strings or variants. Null has none.
bool holdsNumbers(vtkAbstractArray* array);

/// For a VTK type of any numbers but bits.
ScalarType scalarTypeOfVtk(int vtkType);

/// The values of an array, of any numbers but bits, that lies on a lattice of `size`, without a
/// copy and without expanding it. The array must outlive the result.
std::shared_ptr<const Source> sourceOf(vtkDataArray* array, const Index3& size);

/// Returns backingOf() an array on a lattice of `size`, brought up to date. If the array may have
/// been written to, its values are compared with the source. Where they differ, they are encoded
/// again on `backend` if the encoding survives writes. Otherwise the result has no source.
Backing currentBackingOf(vtkDataArray* array, const Index3& size, Backend backend = Backend::Cpu);

} // namespace vkern
