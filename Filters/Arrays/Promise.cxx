#include "Arrays/Promise.h"

#include "Arrays/ArraySource.h"
#include "source/JoinedSource.h"

#include <vtkDataArray.h>
#include <vtkInformation.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>

namespace vkern
{
namespace
{

/// VTK's writers do not save an object, so a promise cannot reach a file whose values may change.
/// The pointer is weak so that a copy of the array's information does not keep the source alive.
class vtkPromiseNote : public vtkObject
{
public:
  static vtkPromiseNote* New() { VTK_STANDARD_NEW_BODY(vtkPromiseNote); }

  static vtkInformationObjectBaseKey* Key()
  {
    static auto* const key = new vtkInformationObjectBaseKey("PROMISE", "VolumeKernels");
    return key;
  }

  static const vtkPromiseNote* Of(vtkDataArray* array)
  {
    return array && array->HasInformation()
      ? dynamic_cast<vtkPromiseNote*>(array->GetInformation()->Get(Key()))
      : nullptr;
  }

  Promise Promised;
  std::weak_ptr<const Source> Values;
  ValueRanges Measured; // of all of `Values`
  Box Part;
};

} // namespace

void setPromise(vtkDataArray* array, const Promise& promise)
{
  if (const Backing backing = backingOf(array); backing.source)
  {
    vtkNew<vtkPromiseNote> note;
    note->Promised = promise;
    note->Values = backing.source;
    note->Measured = backing.measured;
    note->Part = { {}, backing.source->shape().size };
    array->GetInformation()->Set(vtkPromiseNote::Key(), note);
  }
}

void passPromise(vtkDataArray* stored, const Box& box, vtkDataArray* plain)
{
  if (const vtkPromiseNote* whole = vtkPromiseNote::Of(stored))
  {
    vtkNew<vtkPromiseNote> note;
    note->Promised = whole->Promised;
    note->Values = whole->Values;
    note->Measured = whole->Measured;
    note->Part = box.movedBy(whole->Part.origin);
    plain->GetInformation()->Set(vtkPromiseNote::Key(), note);
  }
}

std::optional<HeldPromise> promiseOf(vtkDataArray* array, const Index3& size)
{
  const vtkPromiseNote* note = vtkPromiseNote::Of(array);
  const std::shared_ptr<const Source> source = note ? note->Values.lock() : nullptr;
  if (!source || note->Part.size != size || array->GetNumberOfTuples() != product(size) ||
    !holdsNumbers(array))
  {
    return std::nullopt;
  }
  const Shape& shape = source->shape();
  const Backing backing = backingOf(array);
  const bool isUntouched = backing.isCurrent && backing.source == source;
  const bool mayBeEqual = !backing.isCurrent &&
    shape.type == scalarTypeOfVtk(array->GetDataType()) &&
    shape.components == array->GetNumberOfComponents() &&
    Box{ {}, shape.size }.intersection(note->Part).size == size;
  if (isUntouched ||
    (mayBeEqual && haveSameBits(*sourceOf(array, size), *partOf(source, {}, note->Part))))
  {
    return HeldPromise{ note->Promised,
      shape.size == size ? Backing{ source, note->Measured, true } : Backing{} };
  }
  return std::nullopt;
}

} // namespace vkern
