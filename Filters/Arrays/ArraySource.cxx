#include "Arrays/ArraySource.h"

#include "Arrays/ArrayTypes.h"
#include "Arrays/LazyValues.h"
#include "Grid/DistributedBlocks.h"
#include "core/Error.h"
#include "encoding/EncodedSource.h"
#include "source/DeviceSource.h"

#include <vtkSOADataArrayTemplate.h>
#include <vtkVersionMacros.h>

namespace vkern
{
namespace
{

/// Before VTK 9.7, it may hold its values interleaved after all, and has no getter for that.
template <class T>
struct SoaStorage : vtkSOADataArrayTemplate<T>
{
  static bool isSeparate([[maybe_unused]] const vtkSOADataArrayTemplate<T>& array)
  {
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
    return true;
#else
    return array.*(&SoaStorage::StorageType) == SoaStorage::SOA;
#endif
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
  return generated(shape.components,
    [&](int component)
    {
      T* values = separate->GetComponentArrayPointer(component);
      return interleaved(values, { shape.type, shape.size }).front();
    });
}

} // namespace

bool holdsNumbers(vtkAbstractArray* array)
{
  return vtkDataArray::SafeDownCast(array) && array->GetDataType() != VTK_BIT;
}

ScalarType scalarTypeOfVtk(int vtkType)
{
  return visitArrayType<ScalarType>(
    vtkType, [](auto type) { return scalarTypeOf<typename decltype(type)::Value>(); });
}

std::shared_ptr<const Source> sourceOf(vtkDataArray* array, const Index3& size)
{
  if (const int rank = rankOf(array); rank != kHere)
  {
    const ScalarType type = scalarTypeOfVtk(array->GetDataType());
    return std::make_shared<RemoteSource>(
      Shape{ type, size, array->GetNumberOfComponents() }, rank);
  }
  if (const Backing backing = backingOf(array);
    backing.isCurrent && backing.source->shape().size == size)
  {
    waitFor(*backing.source);
    return backing.source;
  }
  if (isOnDemand(array) && !plainViewOf(array))
  {
    throw InputError(LazyValues::latestProblem());
  }
  return std::make_shared<PlainSource>(visitArrayType<Components>(array->GetDataType(),
    [&](auto type)
    {
      using T = typename decltype(type)::Value;
      return viewsOf<T>(array, { scalarTypeOf<T>(), size, array->GetNumberOfComponents() });
    }));
}

Backing currentBackingOf(vtkDataArray* array, const Index3& size, Backend backend)
{
  auto [source, measured, isCurrent] = backingOf(array);
  if (!source || source->shape().size != size || array->GetNumberOfTuples() != product(size) ||
    source->shape().components != array->GetNumberOfComponents() || !holdsNumbers(array) ||
    source->shape().type != scalarTypeOfVtk(array->GetDataType()))
  {
    return {};
  }
  const std::shared_ptr<const Source> values = sourceOf(array, size);
  if (isCurrent || haveSameBits(*values, *source))
  {
    return { source, std::move(measured), true };
  }
  const EncodedSource* encoded = asEncoded(source.get());
  source = encoded ? encoded->reencode(values, backend) : nullptr;
  return { source, {}, source != nullptr };
}

} // namespace vkern
