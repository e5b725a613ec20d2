#pragma once

#include "vtkRangeAnswering.h"

#include <vtkAOSDataArrayTemplate.h>
#include <vtkMath.h>
#include <vtkObjectFactory.h>
#include <vtkSmartPointer.h>

#include <utility>

/// A plain array of a vkern::ArrayType, such as a vtkFloatArray, that is made from an on-demand
/// one.
template <class Type>
class vtkResultArray : public vtkRangeAnswering<typename Type::Plain>
{
  using T = typename Type::Value;

public:
  static vtkResultArray* New() { VTK_STANDARD_NEW_BODY(vtkResultArray); }

  void ShareValuesOf(vtkDataArray* owner)
  {
    this->Owner = owner;
    this->SetNumberOfComponents(owner->GetNumberOfComponents());
    this->SetVoidArray(owner->GetVoidPointer(0), owner->GetNumberOfValues(), 1);
  }

  /// Null unless it was made to share the values of one.
  vtkDataArray* GetOwner() const { return this->Owner; }

  /// It holds until Modified(), like the ranges that VTK caches.
  void SetMeasured(vkern::Comparison measured)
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

  using vtkAOSDataArrayTemplate<T>::InterpolateTuple;

  /// VTK interpolates an edge of any array that it does not know by another formula, which rounds
  /// differently. This keeps the usual one, so that a contour's values are a plain array's.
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

private:
  using State = std::pair<vtkMTimeType, vtkIdType>;

  State GetState() { return { this->GetMTime(), this->GetNumberOfValues() }; }

  bool IsUnknownLikeThis(vtkAbstractArray* other) const
  {
    return other->GetArrayType() == vtkAbstractArray::DataArray &&
      other->GetDataType() == this->GetDataType() &&
      other->GetNumberOfComponents() == this->NumberOfComponents;
  }

  vtkSmartPointer<vtkDataArray> Owner;
  vkern::Comparison Measured;
  State MeasuredState;
};
