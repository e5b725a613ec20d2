#include "Arrays/PlainArray.h"

#include "Arrays/ArraySource.h"
#include "Arrays/ArrayTypes.h"
#include "Arrays/vtkResultArray.h"
#include "Grid/Volume.h"

#include <vtkTypeTraits.h>

namespace vkern
{

int vtkTypeOf(ScalarType type, vtkDataArray* like)
{
  if (holdsNumbers(like) && scalarTypeOfVtk(like->GetDataType()) == type)
  {
    return like->GetDataType();
  }
  return visit(type, [](auto zero) { return vtkTypeTraits<decltype(zero)>::VTKTypeID(); });
}

vtkSmartPointer<vtkDataArray> newEmptyArray(int vtkType, const std::string& name)
{
  auto array = vtk::TakeSmartPointer(vtkDataArray::CreateDataArray(vtkType));
  array->SetName(name.c_str());
  return array;
}

vtkSmartPointer<vtkDataArray> newPlainArray(int vtkType, const Shape& shape, Buffer memory)
{
  const auto array = visitArrayType<vtkSmartPointer<vtkDataArray>>(
    vtkType, [](auto type) { return vtkSmartPointer<vtkResultArray<decltype(type)>>::New(); });
  array->SetNumberOfComponents(shape.components);
  array->SetVoidArray(memory.release(), product(shape.size) * shape.components, 0,
    vtkAbstractArray::VTK_DATA_ARRAY_FREE);
  return array;
}

vtkSmartPointer<vtkDataArray> newPlainArray(
  vtkDataArray* like, const Shape& shape, Buffer memory, ValueRanges measured)
{
  const auto array = newPlainArray(like->GetDataType(), shape, std::move(memory));
  copyLabels(like, array);
  clearBacking(array);
  setMeasured(array, std::move(measured));
  return array;
}

void setMeasured(vtkDataArray* array, ValueRanges measured)
{
  visitArrayType<bool>(array->GetDataType(),
    [&](auto type)
    {
      static_cast<vtkResultArray<decltype(type)>*>(array)->SetMeasured(std::move(measured));
      return true;
    });
}

} // namespace vkern
