// VTK's numeric array classes, and the kernels' types for them.
#pragma once

#include "core/ScalarType.h"

#include <vtkCharArray.h>
#include <vtkDoubleArray.h>
#include <vtkFloatArray.h>
#include <vtkIdTypeArray.h>
#include <vtkIntArray.h>
#include <vtkLongArray.h>
#include <vtkLongLongArray.h>
#include <vtkShortArray.h>
#include <vtkSignedCharArray.h>
#include <vtkUnsignedCharArray.h>
#include <vtkUnsignedIntArray.h>
#include <vtkUnsignedLongArray.h>
#include <vtkUnsignedLongLongArray.h>
#include <vtkUnsignedShortArray.h>

namespace vkern
{

template <class PlainArray, int VtkType>
struct ArrayType
{
  using Plain = PlainArray;
  using Value = typename PlainArray::ValueType;
  static constexpr int kVtkType = VtkType;
};

/// Calls `function` with the ArrayType of `vtkType`. Returns an empty Result for a type that has
/// none, such as VTK_BIT.
template <class Result, class Function>
Result visitArrayType(int vtkType, Function function)
{
  Result result{};
  const auto tryEach = [&](auto... types)
  { (void)((decltype(types)::kVtkType == vtkType && (result = function(types), true)) || ...); };
  tryEach(ArrayType<vtkFloatArray, VTK_FLOAT>{}, ArrayType<vtkDoubleArray, VTK_DOUBLE>{},
    ArrayType<vtkCharArray, VTK_CHAR>{}, ArrayType<vtkSignedCharArray, VTK_SIGNED_CHAR>{},
    ArrayType<vtkUnsignedCharArray, VTK_UNSIGNED_CHAR>{}, ArrayType<vtkShortArray, VTK_SHORT>{},
    ArrayType<vtkUnsignedShortArray, VTK_UNSIGNED_SHORT>{}, ArrayType<vtkIntArray, VTK_INT>{},
    ArrayType<vtkUnsignedIntArray, VTK_UNSIGNED_INT>{}, ArrayType<vtkLongArray, VTK_LONG>{},
    ArrayType<vtkUnsignedLongArray, VTK_UNSIGNED_LONG>{},
    ArrayType<vtkLongLongArray, VTK_LONG_LONG>{},
    ArrayType<vtkUnsignedLongLongArray, VTK_UNSIGNED_LONG_LONG>{},
    ArrayType<vtkIdTypeArray, VTK_ID_TYPE>{});
  return result;
}

} // namespace vkern
