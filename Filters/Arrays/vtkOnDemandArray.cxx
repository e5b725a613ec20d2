#include "Arrays/vtkOnDemandArray.h"

#include "Arrays/ArrayTypes.h"
#include "Arrays/LazyValues.h"
#include "Arrays/PlainArray.h"
#include "Arrays/vtkResultArray.h"
#include "Grid/ArrayNote.h"
#include "Grid/Volume.h"
#include "core/Error.h"
#include "encoding/EncodedSource.h"

#include <vtkArrayIteratorTemplate.h>
#include <vtkGenericDataArray.h>
#include <vtkInformation.h>
#include <vtkObjectFactory.h>
#include <vtkVersionMacros.h>

#include <atomic>
#include <cstring>

namespace
{

using vkern::Index;
using vkern::RangeQuery;

std::atomic<Index> arraysAlive{ 0 };

/// The pointer is weak so that a copy of the array's information does not keep the source alive.
struct Backed
{
  static constexpr const char* kKey = "BACKING";

  std::weak_ptr<const vkern::Source> source;
};

/// What on-demand arrays of all types offer.
class OnDemand
{
public:
  OnDemand() { ++arraysAlive; }
  virtual ~OnDemand() { --arraysAlive; }
  OnDemand(const OnDemand&) = delete;
  OnDemand& operator=(const OnDemand&) = delete;

  virtual std::shared_ptr<const vkern::Source> GetSource() const = 0;
  virtual const vkern::OnDemandValues* GetSharedValues() const = 0;
  virtual vtkDataArray* GetPlainView() = 0;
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

  void SetSource(std::shared_ptr<const vkern::Source> source, vkern::ValueRanges measured,
    vkern::Backend backend)
  {
    this->Shape = source->shape();
    this->SetNumberOfComponents(this->Shape.components);
    this->Size = vkern::product(this->Shape.size) * this->Shape.components;
    this->MaxId = this->Size - 1;
    this->Values->lazy.setSource(std::move(source), backend);
    this->Values->measured = std::move(measured);
  }

  /// Null once the values may differ from it.
  std::shared_ptr<const vkern::Source> GetSource() const override
  {
    const bool hasItsShape = this->NumberOfComponents == this->Shape.components &&
      this->GetNumberOfTuples() == vkern::product(this->Shape.size);
    return hasItsShape ? this->Values->lazy.source() : nullptr;
  }

  const vkern::OnDemandValues* GetSharedValues() const override { return this->Values.get(); }

  /// The view lives as long as this array, because stock code keeps bare pointers to its inputs.
  vtkDataArray* GetPlainView() override
  {
    const bool isMeasured = this->GetSource() != nullptr;
    void* values = this->Values->lazy.writable();
    if (!values && this->GetNumberOfValues() > 0)
    {
      return nullptr;
    }
    if (!this->View || this->View->GetMTime() < this->GetMTime() ||
      this->View->GetVoidPointer(0) != values ||
      this->View->GetNumberOfValues() != this->GetNumberOfValues())
    {
      this->View = vtkSmartPointer<vtkResultArray<Type>>::New();
      this->View->ShareValues(this->Values, this->NumberOfComponents, this->GetNumberOfValues());
      vkern::copyLabels(this, this->View);
      this->View->GetInformation()->Copy(this->GetInformation(), 1); // The cached ranges hold too.
      this->View->SetMeasured(isMeasured ? this->Values->measured : vkern::ValueRanges{});
    }
    return this->View;
  }

  /// A value that cannot be had reads as NaN, or as zero in an integer array.
  T GetValue(vtkIdType index) const
  {
    const T* value = this->Values->lazy.template readable<T>(index);
    return value ? *value : std::numeric_limits<T>::quiet_NaN();
  }

  void SetValue(vtkIdType index, T value)
  {
    if (auto* values = static_cast<T*>(this->Values->lazy.writable()))
    {
      values[index] = value;
    }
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
    for (int component = 0; component < this->NumberOfComponents; ++component)
    {
      this->SetTypedComponent(tuple, component, values[component]);
    }
  }

  void* GetVoidPointer(vtkIdType index) override
  {
    auto* values = static_cast<T*>(this->Values->lazy.pointer());
    return values ? values + index : nullptr;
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
      this->Values->lazy.attempt(
        [&]
        {
          source->expand({ {}, this->Shape.size }, vkern::interleaved(destination, this->Shape),
            vkern::Backend::Cpu);
        });
    }
    else if (const void* values = this->GetVoidPointer(0))
    {
      std::memcpy(destination, values, this->GetNumberOfValues() * sizeof(T));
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
    this->Values->lazy.attempt([&] { this->Values->lazy.refresh(); });
    this->Generic::Modified();
  }

  // VTK's own versions of these throw or abort when told that an allocation has failed.
#if VTK_VERSION_NUMBER >= VTK_VERSION_CHECK(9, 7, 0)
  vtkTypeBool ReserveTuples(vtkIdType tuples) override
  {
    return this->Values->lazy.attempt([&] { this->Generic::ReserveTuples(tuples); });
  }
#else
  vtkTypeBool Allocate(vtkIdType size, vtkIdType unused) override
  {
    const std::pair before(this->Size, this->MaxId);
    if (this->Values->lazy.attempt([&] { this->Generic::Allocate(size, unused); }))
    {
      return 1;
    }
    std::tie(this->Size, this->MaxId) = before;
    return 0;
  }

  vtkTypeBool Resize(vtkIdType tuples) override
  {
    return this->Values->lazy.attempt([&] { this->Generic::Resize(tuples); });
  }
#endif

  unsigned long GetActualMemorySize() const override
  {
    return vkern::ceilDiv(this->Values->lazy.bytesInUse(), 1024);
  }

protected:
  vtkObjectBase* NewInstanceInternal() const override { return vtkResultArray<Type>::New(); }

  bool AllocateTuples(vtkIdType tuples)
  {
    this->Values->lazy.reallocate(this->BytesOf(tuples), 0);
    return true;
  }

  bool ReallocateTuples(vtkIdType tuples)
  {
    const Index bytes = this->BytesOf(tuples);
    this->Values->lazy.reallocate(bytes, std::min<Index>(bytes, this->Size * sizeof(T)));
    return true;
  }

private:
  Index BytesOf(vtkIdType tuples) const
  {
    return tuples * this->NumberOfComponents * Index{ sizeof(T) };
  }

  bool Answer(const RangeQuery& query, double* ranges) override
  {
    bool isAnswered = true;
    return this->Values->lazy.attempt(
             [&]
             {
               if (const auto source = this->GetSource())
               {
                 this->AnswerFrom(*source, query, ranges);
                 return;
               }
               void* values = this->GetVoidPointer(0);
               isAnswered =
                 this->AnswerFrom(values, values ? this->GetNumberOfValues() : 0, query, ranges);
             }) &&
      isAnswered;
  }

  void AnswerFrom(const vkern::Source& source, const RangeQuery& query, double* ranges) const
  {
    vkern::waitFor(source);
    vkern::ValueRanges ofRefilled;
    vkern::ValueRanges& measured =
      dynamic_cast<const vkern::DeviceSource*>(&source) ? ofRefilled : this->Values->measured;
    if (measured.components.empty())
    {
      measured = vkern::rangesOf(source);
    }
    if (!vkern::answerFromMeasured(measured, this->GetNumberOfTuples(), query, ranges))
    {
      this->AnswerSlabBySlab(source, query, ranges);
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
    const vkern::Tiling slabs = vkern::SlabCache::slabsOf(this->Shape);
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
  std::shared_ptr<vkern::OnDemandValues> Values = std::make_shared<vkern::OnDemandValues>();
  vtkSmartPointer<vtkResultArray<Type>> View;
};

} // namespace

namespace vkern
{

vtkSmartPointer<vtkDataArray> newOnDemandArray(const std::shared_ptr<const Source>& source,
  ValueRanges measured, vtkDataArray* like, Backend backend)
{
  const Shape& shape = source->shape();
  if (product(shape.size) > VTK_ID_MAX / shape.components)
  {
    throw InputError("Array '" + nameOf(like) +
      "' has too many components for so large a domain. Leave it out, or use larger voxels.");
  }
  // Expanding happens inside other filters, where a GPU's failure could not be reported.
  const Backend expandsOn = backend == Backend::Cpu ? Backend::Cpu : Backend::Auto;
  auto array = visitArrayType<vtkSmartPointer<vtkDataArray>>(vtkTypeOf(shape.type, like),
    [&](auto type)
    {
      auto typed = vtkSmartPointer<vtkOnDemandArray<decltype(type)>>::New();
      typed->SetSource(source, std::move(measured), expandsOn);
      return typed;
    });
  copyLabels(like, array);
  clearBacking(array);
  if (const EncodedSource* encoded = asEncoded(source.get()); encoded && encoded->survivesWrites())
  {
    ArrayNote<Backed>::set(array, { source });
  }
  return array;
}

Backing backingOf(vtkDataArray* array)
{
  const auto* onDemand = dynamic_cast<const OnDemand*>(array);
  const auto* values =
    visitArrayType<const OnDemandValues*>(array ? array->GetDataType() : VTK_VOID,
      [&](auto type)
      {
        const auto* view = dynamic_cast<vtkResultArray<decltype(type)>*>(array);
        return view ? view->GetSharedValues() : onDemand ? onDemand->GetSharedValues() : nullptr;
      });
  if (values && values->lazy.formerSource())
  {
    return { values->lazy.formerSource(), values->measured, onDemand && onDemand->GetSource() };
  }
  const Backed* note = ArrayNote<Backed>::of(array);
  return { note ? note->source.lock() : nullptr };
}

void clearBacking(vtkDataArray* array)
{
  ArrayNote<Backed>::remove(array);
}

bool existOnDemandArrays()
{
  return arraysAlive > 0;
}

bool isOnDemand(vtkDataArray* array)
{
  return dynamic_cast<const OnDemand*>(array) != nullptr;
}

vtkSmartPointer<vtkDataArray> plainViewOf(vtkDataArray* array)
{
  auto* onDemand = dynamic_cast<OnDemand*>(array);
  return onDemand ? onDemand->GetPlainView() : nullptr;
}

bool reserveExpanded(vtkDataArray* array)
{
  return dynamic_cast<const OnDemand&>(*array).GetSharedValues()->lazy.reserve();
}

} // namespace vkern
