// VTK's arrays as the kernels' sources.
#pragma once

#include "source/Source.h"

class vtkAbstractArray;
class vtkDataArray;

namespace vkern
{

/// Whether the kernels can read it, which they cannot bits, strings or variants. Null has none.
bool holdsNumbers(vtkAbstractArray* array);

/// For a VTK type of any numbers but bits.
ScalarType scalarTypeOfVtk(int vtkType);

/// The values of an array, of any numbers but bits, that lies on a lattice of `size`, without a
/// copy and without expanding it. The array must outlive the result.
std::shared_ptr<const Source> sourceOf(vtkDataArray* array, const Index3& size);

} // namespace vkern
