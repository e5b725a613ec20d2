#pragma once

#include "Arrays/LazyValues.h"
#include "Arrays/vtkOnDemandArray.h"
#include "Arrays/vtkRangeAnswering.h"
#include "Grid/FillValues.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkMath.h>
#include <vtkObjectFactory.h>

#include <utility>

/// A plain array of a vkern::ArrayType, such as a vtkFloatArray, that is made from an on-demand
/// one.
template <class Type>
class vtkResultArray : public vtkRangeAnswering<typename Type::Plain>
{
  using T = typename Type::Value;

public:
  static vtkResultArray* New() { VTK_STANDARD_NEW_BODY(vtkResultArray); }

  /// `values` must be writable already, and hold `count` values.
  void ShareValues(std::shared_ptr<vkern::OnDemandValues> values, int components, vtkIdType count)
  {
    this->SetNumberOfComponents(components);
    this->SetVoidArray(values->lazy.writable(), count, 1);
    this->SharedValues = std::move(values);
  }

  /// Returns null unless this array is a view of the values of an on-demand one.
  const vkern::OnDemandValues* GetSharedValues() const { return this->SharedValues.get(); }

  /// Sets the ranges. They hold until Modified(), like the ranges that VTK caches.
  void SetMeasured(vkern::ValueRanges measured)
  {
    this->Measured = std::move(measured);
    this->MeasuredState = this->GetState();
  }

  bool Answer(const vkern::RangeQuery& query, double* ranges) override
  {
    return (this->MeasuredState == this->GetState() &&
             vkern::answerFromMeasured(this->Measured, this->GetNumberOfTuples(), query, ranges)) ||
      vtkRangeAnswering<typename Type::Plain>::Answer(query, ranges);
  }

  using vtkAOSDataArrayTemplate<T>::DeepCopy;
  using vtkAOSDataArrayTemplate<T>::InterpolateTuple;

  /// Rename Arrays makes its result this way, which in VTK copies no information keys.
  void ShallowCopy(vtkDataArray* other) override
  {
    vtkAOSDataArrayTemplate<T>::ShallowCopy(other);
    vkern::setFillValues(this, vkern::fillValuesOf(other));
    if (const auto* view = dynamic_cast<const vtkResultArray*>(other))
    {
      this->SharedValues = view->SharedValues; // The shared buffer does not own them.
    }
  }

  /// VTK would copy an on-demand array by way of doubles, which round integers beyond 2^53.
  void DeepCopy(vtkDataArray* other) override
  {
    const bool isWide = std::is_integral_v<T> && sizeof(T) == 8 && vkern::isOnDemand(other);
    vtkAOSDataArrayTemplate<T>::DeepCopy(isWide ? vkern::plainViewOf(other).Get() : other);
  }

  /// VTK interpolates an edge of any array that it does not know by another formula, which rounds
  /// differently. This keeps the usual formula, so that a contour has the same values as on a plain
  /// array.
  void InterpolateTuple(vtkIdType tuple, vtkIdType firstTuple, vtkAbstractArray* first,
    vtkIdType secondTuple, vtkAbstractArray* second, double weight) override
  {
    if (!this->IsUnknownLikeThis(first) || !this->IsUnknownLikeThis(second))
    {
      vtkAOSDataArrayTemplate<T>::InterpolateTuple(
        tuple, firstTuple, first, secondTuple, second, weight);
      return;
    }
    for (int component = 0; component < this->NumberOfComponents; ++component)
    {
      const double from = static_cast<vtkDataArray*>(first)->GetComponent(firstTuple, component);
      const double to = static_cast<vtkDataArray*>(second)->GetComponent(secondTuple, component);
      T value{};
      vtkMath::RoundDoubleToIntegralIfNecessary(from * (1 - weight) + to * weight, &value);
      this->InsertTypedComponent(tuple, component, value);
    }
  }

protected:
  vtkObjectBase* NewInstanceInternal() const override { return New(); }

private:
  using State = std::pair<vtkMTimeType, vtkIdType>;

  State GetState() { return { this->GetMTime(), this->GetNumberOfValues() }; }

  bool IsUnknownLikeThis(vtkAbstractArray* other) const
  {
    return other->GetArrayType() == vtkAbstractArray::DataArray &&
      other->GetDataType() == this->GetDataType() &&
      other->GetNumberOfComponents() == this->NumberOfComponents;
  }

  std::shared_ptr<const vkern::OnDemandValues> SharedValues;
  vkern::ValueRanges Measured;
  State MeasuredState;
};
