#include "Arrays/Promise.h"

#include "Arrays/ArraySource.h"
#include "Grid/ArrayNote.h"
#include "measure/Fingerprint.h"
#include "source/JoinedSource.h"

#include <vtkDataSetAttributes.h>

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

  /// Takes the place of `values` for an array that has no source.
  std::optional<std::uint64_t> fingerprint{};
};

using Note = ArrayNote<Promised>;

/// Returns nothing unless the values lie in one run of host memory.
std::optional<std::uint64_t> fingerprintOf(vtkDataArray* array)
{
  const void* values = array->HasStandardMemoryLayout() ? array->GetVoidPointer(0) : nullptr;
  if (!values || !holdsNumbers(array) || reinterpret_cast<std::uintptr_t>(values) % 8 != 0)
  {
    return std::nullopt;
  }
  return vkern::fingerprintOf(
    values, array->GetNumberOfValues() * array->GetDataTypeSize(), Space::Host);
}

} // namespace

void setPromise(vtkDataArray* array, const Promise& promise)
{
  if (const Backing backing = backingOf(array); backing.source)
  {
    Note::set(
      array, { promise, backing.source, backing.measured, { {}, backing.source->shape().size } });
  }
  else
  {
    Note::set(array, { promise, {}, {}, {}, fingerprintOf(array) });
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
  if (note && note->fingerprint && note->fingerprint == fingerprintOf(array))
  {
    return HeldPromise{ note->promise, {} };
  }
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

EarlierBounds::EarlierBounds(const std::vector<VolumeArray>& arrays, const Ranks& ranks)
{
  const auto rangeOf = [](const VolumeArray& array)
  {
    Interval bounds{ 0, 0 };
    for (const ArrayPiece& piece : array.pieces)
    {
      bounds.include({ 0, promiseOf(piece.array, piece.size).value_or(HeldPromise()).bound });
    }
    return bounds;
  };
  const std::vector<Interval> found = ranks.allReduce(mapped(arrays, rangeOf));
  for (std::size_t index = 0; index < arrays.size(); ++index)
  {
    if (found[index].highest > 0)
    {
      bounds_.push_back({ { arrays[index].name, arrays[index].isOnCells }, found[index].highest });
    }
  }
}

void EarlierBounds::passTo(vtkDataSet* grid) const
{
  for (const auto& [choice, bound] : bounds_)
  {
    if (vtkDataArray* array = attributesOf(grid, choice.isOnCells)->GetArray(choice.name.c_str()))
    {
      setPromise(array, { bound, "" });
    }
  }
}

} // namespace vkern
