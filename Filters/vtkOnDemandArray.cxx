#include "vtkOnDemandArray.h"

#include "ArraySource.h"
#include "ArrayTypes.h"
#include "LazyValues.h"
#include "Volume.h"
#include "runtime/Error.h"
#include "vtkResultArray.h"

#include <vtkArrayIteratorTemplate.h>
#include <vtkGenericDataArray.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>

#include <cstring>

namespace
{

using vkern::Index;
using vkern::RangeQuery;

/// What on-demand arrays of all types offer.
class OnDemand
{
public:
  virtual ~OnDemand() = default;
  virtual vkern::StoredForm GetStoredForm() const = 0;
  virtual vkern::StoredForm GetFormerForm() const = 0;
  virtual vtkSmartPointer<vtkDataArray> NewPlainView() = 0;
};

// GetArrayType() and HasStandardMemoryLayout() are left alone: VTK would take this for a plain
// array, and read members that it does not have.
template <class Type>
class vtkOnDemandArray
  : public vtkRangeAnswering<vtkGenericDataArray<vtkOnDemandArray<Type>, typename Type::Value>>
  , public OnDemand
{
  using T = typename Type::Value;
  using Generic = vtkGenericDataArray<vtkOnDemandArray<Type>, T>;
  friend Generic;

  static const char* GetNameOfType()
  {
    static const std::string name =
      std::string("vtkOnDemandArray<") + vtkImageScalarTypeNameMacro(Type::kVtkType) + ">";
    return name.c_str();
  }

public:
  vtkAbstractTypeMacroWithNewInstanceType(vtkOnDemandArray, Generic, vtkDataArray, GetNameOfType());
  int GetDataType() const override { return Type::kVtkType; }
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

  vkern::StoredForm GetStoredForm() const override { return { this->GetSource(), this->Measured }; }

  vkern::StoredForm GetFormerForm() const override
  {
    return { this->Values.formerSource(), this->Measured };
  }

  vtkSmartPointer<vtkDataArray> NewPlainView() override
  {
    const auto view = vtkSmartPointer<vtkResultArray<Type>>::New();
    const bool isMeasured = this->GetSource() != nullptr;
    view->ShareValuesOf(this);
    vkern::copyLabels(this, view);
    view->GetInformation()->Copy(this->GetInformation(), 1); // the cached ranges hold too
    view->SetMeasured(isMeasured ? this->Measured : vkern::Comparison{});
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
    if (const auto source = this->GetSource(); source && source->space() == vkern::Space::Host)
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

  void Modified() override
  {
    this->Values.refresh();
    this->Generic::Modified();
  }

  unsigned long GetActualMemorySize() const override
  {
    return vkern::ceilDiv(this->Values.bytesInUse(), 1024);
  }

protected:
  vtkObjectBase* NewInstanceInternal() const override { return vtkResultArray<Type>::New(); }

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
    try
    {
      vkern::waitFor(*source);
      const bool isKnown =
        !this->Measured.components.empty() || source->space() == vkern::Space::Host;
      if (!vkern::answerFromMeasured(isKnown ? this->Measured : vkern::compare(*source, *source),
            this->GetNumberOfTuples(), query, ranges))
      {
        this->AnswerSlabBySlab(*source, query, ranges);
      }
      return true;
    }
    catch (const vkern::DeviceError&) // expanding tells the user
    {
      return this->AnswerFrom(this->GetVoidPointer(0), this->GetNumberOfValues(), query, ranges);
    }
  }

  bool AnswerFrom(void* values, vtkIdType count, const RangeQuery& query, double* ranges) const
  {
    vtkNew<vtkResultArray<Type>> window;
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

} // namespace

namespace vkern
{

vtkSmartPointer<vtkDataArray> newOnDemandArray(int vtkType, StoredForm stored, Backend backend)
{
  // Expanding happens inside other filters, where a GPU's failure could not be reported.
  const Backend expandsOn = backend == Backend::Cpu ? Backend::Cpu : Backend::Auto;
  return visitArrayType<vtkSmartPointer<vtkDataArray>>(vtkType,
    [&](auto type)
    {
      auto array = vtkSmartPointer<vtkOnDemandArray<decltype(type)>>::New();
      array->SetSource(std::move(stored.source), std::move(stored.measured), expandsOn);
      return array;
    });
}

std::optional<StoredForm> storedFormOf(vtkDataArray* array)
{
  const auto* onDemand = dynamic_cast<const OnDemand*>(array);
  return onDemand ? std::optional(onDemand->GetStoredForm()) : std::nullopt;
}

StoredForm confirmedFormOf(vtkDataArray* array, const Index3& size)
{
  auto* owner = visitArrayType<vtkDataArray*>(array->GetDataType(),
    [&](auto type)
    {
      const auto* view = dynamic_cast<vtkResultArray<decltype(type)>*>(array);
      return view ? view->GetOwner() : array;
    });
  const auto* onDemand = dynamic_cast<const OnDemand*>(owner);
  StoredForm former = onDemand ? onDemand->GetFormerForm() : StoredForm{};
  if (!former.source || former.source->shape().size != size ||
    former.source->shape().components != array->GetNumberOfComponents())
  {
    return {};
  }
  const std::shared_ptr<const Source> now = sourceOf(array, size);
  return now == former.source || haveSameBits(*now, *former.source) ? former : StoredForm{};
}

vtkSmartPointer<vtkDataArray> plainViewOf(vtkDataArray* array)
{
  auto* onDemand = dynamic_cast<OnDemand*>(array);
  return onDemand ? onDemand->NewPlainView() : nullptr;
}

} // namespace vkern
