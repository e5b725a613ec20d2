// A vtkDataArray over values that are stored in another form, and expanded only when someone asks.
#pragma once

#include "measure/ValueRanges.h"
#include "source/Source.h"

#include <vtkSmartPointer.h>

class vtkDataArray;

namespace vkern
{

/// The source that the values of a VTK array come from.
struct Backing
{
  /// Null for an array that has always been plain.
  std::shared_ptr<const Source> source;

  /// Holds the ranges of the source, or nothing if they are not known.
  ValueRanges measured{};

  /// Is false once the array's values may differ from the source: after a write, or after a pointer
  /// to them was handed out.
  bool isCurrent = false;
};

/// Returns an array that reads `source`, whose ranges are `measured`, or else are measured when
/// first asked for. The array has the labels of `like`, and also its VTK type if that suits the
/// source. It expands its values on the CPU if `backend` is the CPU, and else where Auto chooses.
/// Throws InputError for more values than VTK can count.
vtkSmartPointer<vtkDataArray> newOnDemandArray(const std::shared_ptr<const Source>& source,
  ValueRanges measured, vtkDataArray* like, Backend backend);

/// Returns what backs an on-demand array or its plain view, without reading any value. If the
/// source's encoding survives writes, then it also backs the arrays that VTK derives from these.
/// `array` may be null.
Backing backingOf(vtkDataArray* array);

/// Makes an array that has been given the labels of another one forget that one's backing.
void clearBacking(vtkDataArray* array);

/// Returns whether any array from newOnDemandArray() is alive in this process.
bool existOnDemandArrays();

/// Returns whether `array`, which may be null, came from newOnDemandArray().
bool isOnDemand(vtkDataArray* array);

/// Returns a plain array that shares the labels and the expanded values of an on-demand `array`. If
/// the values cannot be expanded, this reports a VTK error and returns null.
vtkSmartPointer<vtkDataArray> plainViewOf(vtkDataArray* array);

/// Takes the addresses, but not yet the pages, for all values of an on-demand `array`. If there is
/// no room for them, this reports a VTK error and returns false.
bool reserveExpanded(vtkDataArray* array);

} // namespace vkern
