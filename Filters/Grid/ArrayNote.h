#pragma once

#include <vtkAbstractArray.h>
#include <vtkInformation.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>

namespace vkern
{

/// Keeps a `Value` in an array's information, under the key `Value::kKey`. VTK copies it to the
/// arrays that it derives from that one. Its writers save no objects, so a note never reaches a
/// file.
template <class Value>
class ArrayNote
{
public:
  /// Returns null if the array, which may be null, has no such note.
  static const Value* of(vtkAbstractArray* array)
  {
    const auto* holder = array && array->HasInformation()
      ? dynamic_cast<Holder*>(array->GetInformation()->Get(key()))
      : nullptr;
    return holder ? &holder->Held : nullptr;
  }

  static void set(vtkAbstractArray* array, Value value)
  {
    vtkNew<Holder> holder;
    holder->Held = std::move(value);
    array->GetInformation()->Set(key(), holder);
  }

  static void remove(vtkAbstractArray* array)
  {
    if (array->HasInformation())
    {
      array->GetInformation()->Remove(key());
    }
  }

private:
  struct Holder : vtkObject
  {
    static Holder* New() { VTK_STANDARD_NEW_BODY(Holder); }

    Value Held;
  };

  static vtkInformationObjectBaseKey* key()
  {
    static auto* const key = new vtkInformationObjectBaseKey(Value::kKey, "VolumeKernels");
    return key;
  }
};

} // namespace vkern
