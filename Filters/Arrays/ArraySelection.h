// Selects the arrays that a filter works on.
#pragma once

#include "Grid/Volume.h"

#include <vtkUnsignedCharArray.h>

#include <set>
#include <string>
#include <vector>

class vtkAlgorithm;

namespace vkern
{

/// In a list of array names, this stands for every numeric array.
inline constexpr const char* kAllArrays = "(all)";

/// Returns the names that count. kAllArrays does not count beside any other name, because
/// ParaView's generated panel leaves it ticked when the user ticks an array.
std::set<std::string> wantedAmong(const std::vector<std::string>& names);

/// The VTK array that holds one grid's piece of a VolumeArray.
struct ArrayPiece
{
  vtkSmartPointer<vtkDataArray> array;
  vtkDataSetAttributes* attributes;
  Index3 size;
  Blanks blanks;
  vtkSmartPointer<vtkUnsignedCharArray> flags{}; // owns the memory of `blanks`
};

/// The arrays of one name, type and component count on all grids of a dataset.
struct VolumeArray
{
  std::string name;
  bool isOnCells;
  std::vector<ArrayPiece> pieces;

  /// Returns the number of values on this rank.
  Index valueCount() const;
};

/// Returns why VTK can use the array only in its own form, or an empty string if it may be encoded.
std::string whyKeptPlain(const VolumeArray& array);

/// Returns the named arrays, but never a ghost array or an array without a name. Throws InputError
/// for a name that no grid has as a numeric array, unless all grids are empty.
std::vector<VolumeArray> selectArrays(const std::vector<vtkDataSet*>& grids,
  const std::vector<std::string>& pointNames, const std::vector<std::string>& cellNames);

/// Returns the blocks of a filter's input as they were before ParaView's vtkPVPostFilter added the
/// arrays that the filter asks for. Returns none if the input does not come through that filter.
std::vector<vtkDataSet*> blocksBeforePostFilter(vtkAlgorithm* filter);

struct ArrayChoice
{
  std::string name; // empty if there is none
  bool isOnCells = false;
};

/// Takes "(default)" and "(none)" out of a filter's SetInputArrayToProcess() calls. ParaView would
/// search for arrays of those names, and 5.11 crashes on passing an array that has no name.
void dropPlaceholders(vtkAlgorithm* filter);

/// Returns what the `index`th of a filter's SetInputArrayToProcess() calls names. The first
/// defaults to the active scalars, or else to the first array. An array of boxes is found whether
/// it is said to be on points or on cells.
ArrayChoice choiceOf(const std::vector<vtkDataSet*>& grids, vtkAlgorithm* filter, int index);

/// Returns whether some grid has an array `name` on its cells (or points), and no grid has one on
/// its points (or cells).
bool isOnlyOn(const std::vector<vtkDataSet*>& grids, const std::string& name, bool ofCells);

/// Returns the array that choiceOf() names. Bits come as bytes. Throws InputError, naming
/// `property`, unless every grid has the array with one type and component count.
VolumeArray selectArray(const std::vector<vtkDataSet*>& grids, vtkAlgorithm* filter, int index,
  const std::string& property);

/// Gives the pieces of an array of bits copies that the kernels can read. The grids keep the bits.
void replaceBitsByBytes(VolumeArray& array);

} // namespace vkern
