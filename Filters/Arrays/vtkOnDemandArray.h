// A vtkDataArray over values that are stored in another form, and expanded only when someone asks.
#pragma once

#include "measure/Comparison.h"
#include "source/Source.h"

#include <vtkSmartPointer.h>

#include <optional>

class vtkDataArray;

namespace vkern
{

struct StoredForm
{
  std::shared_ptr<const Source> source;

  /// Its `decoded` ranges are those of the source.
  Comparison measured;
};

/// The array is of `vtkType`, which matches the source, and expands its values on the CPU if
/// `backend` is that, and else where Auto chooses.
vtkSmartPointer<vtkDataArray> newOnDemandArray(int vtkType, StoredForm stored, Backend backend);

/// Returns whether any array from newOnDemandArray() is alive in this process.
bool existOnDemandArrays();

/// Returns whether `array`, which may be null, came from newOnDemandArray().
bool isOnDemand(vtkDataArray* array);

/// Nothing unless `array` came from newOnDemandArray(). The source is null once the array's values
/// may differ from it: after a write, or after a pointer to them was handed out.
std::optional<StoredForm> storedFormOf(vtkDataArray* array);

/// The stored form of an array on a lattice of `size`, or of the one that it is a plain view of, if
/// its values are still those. Where they may have been written to, they are compared. Otherwise
/// the source is null.
StoredForm confirmedFormOf(vtkDataArray* array, const Index3& size);

/// Returns a plain array that shares the labels and the expanded values of an on-demand `array`. If
/// the values cannot be expanded, this reports a VTK error and returns null.
vtkSmartPointer<vtkDataArray> plainViewOf(vtkDataArray* array);

/// Takes the addresses, but not yet the pages, for all values of an on-demand `array`. If there is
/// no room for them, this reports a VTK error and returns false.
bool reserveExpanded(vtkDataArray* array);

} // namespace vkern
