// The grids of a dataset, and the arrays on them that a filter is to work on.
#pragma once

#include "runtime/Box.h"

#include <vtkDataArray.h>
#include <vtkSmartPointer.h>

#include <string>
#include <vector>

class vtkDataObject;
class vtkDataSet;
class vtkDataSetAttributes;

namespace vkern
{

/// In a list of array names, this stands for every numeric array.
inline constexpr const char* kAllArrays = "(all)";

/// Puts `replacement` in the place of `array`, with its name, labels and attribute roles.
void replaceArray(vtkDataSetAttributes* attributes, vtkDataArray* array, vtkDataArray* replacement);

/// An array on one grid.
struct ArrayPiece
{
  vtkSmartPointer<vtkDataArray> array;
  vtkDataSetAttributes* attributes;
  Index3 size;
  bool hasBlanks;

  void replaceWith(vtkDataArray* replacement) const
  {
    replaceArray(attributes, array, replacement);
  }
};

/// The arrays of one name, type and component count on all grids of a dataset.
struct VolumeArray
{
  std::string name;
  bool isOnCells;
  std::vector<ArrayPiece> pieces;

  Index valueCount() const;
};

/// Makes `output` a copy of `input` that shares its arrays but none of its grids, and returns those
/// of the output. Other blocks of a composite pass through. Throws InputError if the input holds
/// data but no grid.
std::vector<vtkDataSet*> copyVolume(vtkDataObject* input, vtkDataObject* output);

/// Never selects ghost arrays, or arrays without a name. Throws InputError for a name that no grid
/// has as a numeric array, unless all grids are empty.
std::vector<VolumeArray> selectArrays(const std::vector<vtkDataSet*>& grids,
  const std::vector<std::string>& pointNames, const std::vector<std::string>& cellNames);

} // namespace vkern
