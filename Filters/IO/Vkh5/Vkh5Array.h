// Reads VTK's arrays in a .vkh5 file: their values, and their labels.
#pragma once

#include "IO/Hdf5.h"
#include "exec/TileLoop.h"

#include <vtkSmartPointer.h>

class vtkAbstractArray;

namespace vkern::vkh5
{

inline constexpr const char* kFillValues = "FillValues";
inline constexpr const char* kPromisedBound = "PromisedBound";
inline constexpr const char* kSettings = "Settings";

std::string componentKey(int component);

/// Returns whether a plain array stays in the file. A small one is read at once, since stock
/// filters are faster on plain memory.
bool isDeferred(const Shape& plain);

/// Returns an empty string for an array without a name.
std::string nameOfArray(const h5::Node& node);

/// Returns how many tuples an array was written with.
Index tupleCountOf(const h5::Node& node);

struct Reading
{
  Backend backend;
  Progress progress{};

  /// Lets a large plain array stay in the file, as an encoded one always does.
  bool mayDeferPlain = false;

  /// Says that the other ranks read the rest of the array. An array that stays in the file then
  /// answers with the ranges of the whole, which are those that ParaView gathers.
  bool isPieceOfWhole = false;
};

/// Reads the part in `box` of an array of `size`. A sparse array may be too large to expand: see
/// requireExpandable().
vtkSmartPointer<vtkAbstractArray> readArray(
  const h5::Node& node, const Index3& size, const Box& box, const Reading& reading);

} // namespace vkern::vkh5
