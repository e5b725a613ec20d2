// VTK's arrays in a .vkh5 file: their values, and what VTK knows of them beside.
#pragma once

#include "IO/Hdf5.h"
#include "exec/TileLoop.h"

#include <vtkSmartPointer.h>

#include <optional>

class vtkAbstractArray;

namespace vkern::vkh5
{

/// An array's name as that of a link, with '/', '%' and a leading '.' escaped as in a URL.
std::string linkNameOf(const std::string& name);

/// Where an array is a piece of one that several ranks write in turn.
struct SubExtent
{
  Index3 wholeSize;
  Index3 origin; // in the whole
  Box used;      // likewise
};

/// Of an array on a lattice of `size`. Throws InputError for one of variants.
void writeArray(const h5::Node& parent, const std::string& link, vtkAbstractArray* array,
  const Index3& size, bool isRow, const Progress& progress,
  const std::optional<SubExtent>& subExtent = {});

/// Empty for an array without a name.
std::string nameOfArray(const h5::Node& node);

/// How many tuples an array was written with.
Index tupleCountOf(const h5::Node& node);

/// A sparse array may be too large to expand: see requireExpandable().
vtkSmartPointer<vtkAbstractArray> readArray(const h5::Node& node, const Index3& size,
  const Box& box, Backend backend, const Progress& progress);

} // namespace vkern::vkh5
