#include "PlainArray.h"

#include "ArrayTypes.h"
#include "vtkResultArray.h"

#include <vtkTypeTraits.h>

namespace vkern
{

int vtkTypeOf(ScalarType type)
{
  return visit(type, [](auto zero) { return vtkTypeTraits<decltype(zero)>::VTKTypeID(); });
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

void setMeasured(vtkDataArray* array, Comparison measured)
{
  visitArrayType<bool>(array->GetDataType(),
    [&](auto type)
    {
      static_cast<vtkResultArray<decltype(type)>*>(array)->SetMeasured(std::move(measured));
      return true;
    });
}

} // namespace vkern
