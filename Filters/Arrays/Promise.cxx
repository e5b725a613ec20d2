#include "Arrays/Promise.h"

#include "Arrays/ArraySource.h"
#include "Grid/ArrayNote.h"
#include "source/JoinedSource.h"

#include <vtkDataArray.h>

namespace vkern
{
namespace
{

/// The pointer is weak so that a copy of the array's information does not keep the source alive.
struct Promised
{
  static constexpr const char* kKey = "PROMISE";

  Promise promise;
  std::weak_ptr<const Source> values;
  ValueRanges measured; // of all of `values`
  Box part;
};

using Note = ArrayNote<Promised>;

} // namespace

void setPromise(vtkDataArray* array, const Promise& promise)
{
  if (const Backing backing = backingOf(array); backing.source)
  {
    Note::set(
      array, { promise, backing.source, backing.measured, { {}, backing.source->shape().size } });
  }
}

void passPromise(vtkDataArray* stored, const Box& box, vtkDataArray* plain)
{
  if (const Promised* whole = Note::of(stored))
  {
    Note::set(
      plain, { whole->promise, whole->values, whole->measured, box.movedBy(whole->part.origin) });
  }
}

std::optional<HeldPromise> promiseOf(vtkDataArray* array, const Index3& size)
{
  const Promised* note = Note::of(array);
  const std::shared_ptr<const Source> source = note ? note->values.lock() : nullptr;
  if (!source || note->part.size != size || array->GetNumberOfTuples() != product(size) ||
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
    Box{ {}, shape.size }.intersection(note->part).size == size;
  if (isUntouched ||
    (mayBeEqual && haveSameBits(*sourceOf(array, size), *partOf(source, {}, note->part))))
  {
    return HeldPromise{ note->promise,
      shape.size == size ? Backing{ source, note->measured, true } : Backing{} };
  }
  return std::nullopt;
}

} // namespace vkern
