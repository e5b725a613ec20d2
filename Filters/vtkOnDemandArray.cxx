#include "vtkOnDemandArray.h"

#include "LazyValues.h"
#include "vtkResultArray.h"

#include <vtkArrayIteratorTemplate.h>
#include <vtkGenericDataArray.h>
#include <vtkObjectFactory.h>

#include <cstring>

namespace
{

using vkern::Index;
using vkern::RangeQuery;

// GetArrayType() and HasStandardMemoryLayout() are left alone: VTK would take this for a plain
// array, and read members that it does not have.
template <class T>
class vtkOnDemandArray : public vtkRangeAnswering<vtkGenericDataArray<vtkOnDemandArray<T>, T>>
{
  using Generic = vtkGenericDataArray<vtkOnDemandArray<T>, T>;
  friend Generic;

public:
  vtkAbstractTypeMacroWithNewInstanceType(vtkOnDemandArray, Generic, vtkDataArray,
    (sizeof(T) == 4 ? "vtkOnDemandFloatArray" : "vtkOnDemandDoubleArray"));
  static vtkOnDemandArray* New() { VTK_STANDARD_NEW_BODY(vtkOnDemandArray); }

  void SetSource(
    std::shared_ptr<const vkern::Source> source, vkern::Comparison measured, vkern::Backend backend)
  {
    this->Shape = source->shape();
    this->SetNumberOfComponents(this->Shape.components);
    this->Size = vkern::product(this->Shape.size) * this->Shape.components;
    this->MaxId = this->Size - 1;
    this->Values.setSource(std::move(source), backend);
    this->Measured = std::move(measured);
  }

  /// Null once the values may differ from it.
  std::shared_ptr<const vkern::Source> GetSource() const
  {
    const bool hasItsShape = this->NumberOfComponents == this->Shape.components &&
      this->GetNumberOfTuples() == vkern::product(this->Shape.size);
    return hasItsShape ? this->Values.source() : nullptr;
  }

  const vkern::Comparison& GetMeasured() const { return this->Measured; }

  vtkSmartPointer<vtkDataArray> NewPlainView()
  {
    const auto view = vtkSmartPointer<vtkResultArray<T>>::New();
    view->ShareValuesOf(this);
    return view;
  }

  T GetValue(vtkIdType index) const
  {
    return static_cast<const T*>(this->Values.readable(index))[index];
  }
  void SetValue(vtkIdType index, T value)
  {
    static_cast<T*>(this->Values.writable())[index] = value;
  }

  T GetTypedComponent(vtkIdType tuple, int component) const
  {
    return this->GetValue(tuple * this->NumberOfComponents + component);
  }

  void SetTypedComponent(vtkIdType tuple, int component, T value)
  {
    this->SetValue(tuple * this->NumberOfComponents + component, value);
  }

  void GetTypedTuple(vtkIdType tuple, T* values) const
  {
    for (int component = 0; component < this->NumberOfComponents; ++component)
    {
      values[component] = this->GetTypedComponent(tuple, component);
    }
  }

  void SetTypedTuple(vtkIdType tuple, const T* values)
  {
    std::copy_n(values, this->NumberOfComponents,
      static_cast<T*>(this->Values.writable()) + tuple * this->NumberOfComponents);
  }

  void* GetVoidPointer(vtkIdType index) override
  {
    return static_cast<T*>(this->Values.writable()) + index;
  }

  void* WriteVoidPointer(vtkIdType index, vtkIdType count) override
  {
    if (count > 0 && !this->EnsureAccessToTuple((index + count - 1) / this->NumberOfComponents))
    {
      return nullptr;
    }
    this->DataChanged();
    return this->GetVoidPointer(index);
  }

  void ExportToVoidPointer(void* destination) override
  {
    if (const auto source = this->GetSource())
    {
      source->expand({ {}, this->Shape.size }, vkern::interleaved(destination, this->Shape),
        vkern::Backend::Cpu);
    }
    else if (this->GetNumberOfValues() > 0)
    {
      std::memcpy(destination, this->GetVoidPointer(0), this->GetNumberOfValues() * sizeof(T));
    }
  }

  vtkArrayIterator* NewIterator() override
  {
    vtkArrayIterator* iterator = vtkArrayIteratorTemplate<T>::New();
    iterator->Initialize(this);
    return iterator;
  }

  unsigned long GetActualMemorySize() const override
  {
    return vkern::ceilDiv(this->Values.bytesInUse(), 1024);
  }

protected:
  vtkObjectBase* NewInstanceInternal() const override { return vtkResultArray<T>::New(); }

  bool AllocateTuples(vtkIdType tuples)
  {
    this->Values.reallocate(this->BytesOf(tuples), 0);
    return true;
  }

  bool ReallocateTuples(vtkIdType tuples)
  {
    const Index bytes = this->BytesOf(tuples);
    this->Values.reallocate(bytes, std::min<Index>(bytes, this->Size * sizeof(T)));
    return true;
  }

private:
  Index BytesOf(vtkIdType tuples) const
  {
    return tuples * this->NumberOfComponents * Index{ sizeof(T) };
  }

  bool Answer(const RangeQuery& query, double* ranges) override
  {
    const auto source = this->GetSource();
    if (!source)
    {
      return this->AnswerFrom(this->GetVoidPointer(0), this->GetNumberOfValues(), query, ranges);
    }
    if (!vkern::answerFromMeasured(this->Measured, this->GetNumberOfTuples(), query, ranges))
    {
      this->AnswerSlabBySlab(*source, query, ranges);
    }
    return true;
  }

  bool AnswerFrom(void* values, vtkIdType count, const RangeQuery& query, double* ranges) const
  {
    vtkNew<vtkResultArray<T>> window;
    window->SetNumberOfComponents(this->NumberOfComponents);
    window->SetVoidArray(values, count, 1);
    return window->Answer(query, ranges);
  }

  void AnswerSlabBySlab(const vkern::Source& source, RangeQuery query, double* ranges) const
  {
    std::vector<double> part(query.isOfMagnitude ? 2 : 2 * this->NumberOfComponents);
    const vkern::Tiling slabs = vkern::LazyValues::slabsOf(this->Shape);
    for (Index slab = 0; slab < slabs.count(); ++slab)
    {
      const vkern::Shape shape = this->Shape.withSize(slabs[slab].size);
      const vkern::Buffer values = vkern::borrow(vkern::MemoryKind::Host, shape.bytes());
      source.expand(slabs[slab], vkern::interleaved(values.get(), shape), vkern::Backend::Cpu);
      this->AnswerFrom(
        values.get(), vkern::product(shape.size) * shape.components, query, part.data());
      for (std::size_t end = 0; end < part.size(); end += 2)
      {
        // A slab whose tuples are all skipped gives no range, and the first one sets that answer.
        const bool isFirst = slab == 0 || !(ranges[end] <= ranges[end + 1]);
        if (isFirst || part[end] <= part[end + 1])
        {
          ranges[end] = isFirst ? part[end] : std::min(ranges[end], part[end]);
          ranges[end + 1] = isFirst ? part[end + 1] : std::max(ranges[end + 1], part[end + 1]);
        }
      }
      query.ghosts = query.ghosts ? query.ghosts + vkern::product(shape.size) : nullptr;
    }
  }

  vkern::Shape Shape;
  vkern::LazyValues Values;
  vkern::Comparison Measured;
};

/// An empty Result unless `array` is an on-demand one.
template <class Result, class Function>
Result visitOnDemand(vtkDataArray* array, Function function)
{
  if (auto* floats = vtkOnDemandArray<float>::SafeDownCast(array))
  {
    return function(floats);
  }
  auto* doubles = vtkOnDemandArray<double>::SafeDownCast(array);
  return doubles ? function(doubles) : Result{};
}

} // namespace

namespace vkern
{

vtkSmartPointer<vtkDataArray> newOnDemandArray(StoredForm stored, Backend backend)
{
  return visitFloating(stored.source->shape().type,
    [&](auto zero) -> vtkSmartPointer<vtkDataArray>
    {
      auto array = vtkSmartPointer<vtkOnDemandArray<decltype(zero)>>::New();
      array->SetSource(std::move(stored.source), std::move(stored.measured), backend);
      return array;
    });
}

std::optional<StoredForm> storedFormOf(vtkDataArray* array)
{
  return visitOnDemand<std::optional<StoredForm>>(array,
    [](auto* onDemand) { return StoredForm{ onDemand->GetSource(), onDemand->GetMeasured() }; });
}

vtkSmartPointer<vtkDataArray> plainViewOf(vtkDataArray* array)
{
  return visitOnDemand<vtkSmartPointer<vtkDataArray>>(
    array, [](auto* onDemand) { return onDemand->NewPlainView(); });
}

} // namespace vkern
