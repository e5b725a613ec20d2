#include "ArraySource.h"

#include "vtkOnDemandArray.h"

#include <vtkSOADataArrayTemplate.h>

namespace vkern
{
namespace
{

/// A vtkSOADataArrayTemplate may hold its values interleaved after all, and has no getter for that.
template <class T>
struct SoaStorage : vtkSOADataArrayTemplate<T>
{
  static bool isSeparate(const vtkSOADataArrayTemplate<T>& array)
  {
    return array.*(&SoaStorage::StorageType) == SoaStorage::SOA;
  }
};

template <class T>
Components viewsOf(vtkDataArray* array, const Shape& shape)
{
  auto* separate = vtkSOADataArrayTemplate<T>::FastDownCast(array);
  if (!separate || !SoaStorage<T>::isSeparate(*separate))
  {
    return interleaved(array->GetVoidPointer(0), shape);
  }
  Components views;
  for (int component = 0; component < shape.components; ++component)
  {
    T* values = separate->GetComponentArrayPointer(component);
    views.push_back(interleaved(values, { shape.type, shape.size }).front());
  }
  return views;
}

} // namespace

bool isFloating(vtkDataArray* array)
{
  return array->GetDataType() == VTK_FLOAT || array->GetDataType() == VTK_DOUBLE;
}

std::shared_ptr<const Source> sourceOf(vtkDataArray* array, const Index3& size)
{
  const Shape shape{ array->GetDataType() == VTK_FLOAT ? ScalarType::Float32 : ScalarType::Float64,
    size, array->GetNumberOfComponents() };
  const std::optional<StoredForm> stored = storedFormOf(array);
  if (stored && stored->source && stored->source->shape().size == size)
  {
    return stored->source;
  }
  return std::make_shared<PlainSource>(
    visitFloating(shape.type, [&](auto zero) { return viewsOf<decltype(zero)>(array, shape); }));
}

} // namespace vkern
