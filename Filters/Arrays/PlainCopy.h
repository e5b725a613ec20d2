#pragma once

#include "exec/TileLoop.h"

#include <vtkSmartPointer.h>

class vtkAbstractArray;

namespace vkern
{

/// A box of an array that lies on a lattice of `size`.
struct ArrayBox
{
  vtkAbstractArray* array;
  Index3 size;
  Box box;
};

/// Returns for each part a plain array with its values, name and labels. Of an on-demand array,
/// only what the box touches is read.
std::vector<vtkSmartPointer<vtkAbstractArray>> plainCopiesOf(
  const std::vector<ArrayBox>& parts, Backend backend, const Progress& progress);

} // namespace vkern
