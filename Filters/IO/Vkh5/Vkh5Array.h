// Writes and reads VTK's arrays in a .vkh5 file: their values, and their labels.
#pragma once

#include "IO/Hdf5.h"
#include "exec/TileLoop.h"

#include <vtkSmartPointer.h>

#include <optional>
#include <set>

class vtkAbstractArray;

namespace vkern::vkh5
{

/// Returns an array's name as the name of a link, with '/', '%' and a leading '.' escaped as in a
/// URL.
std::string linkNameOf(const std::string& name);

/// Where one rank's piece lies in an array that several ranks write in turn.
struct SubExtent
{
  Index3 wholeSize;
  Index3 origin; // in the whole
  Box used;      // in the whole: the part without ghosts

  /// Names the arrays for which isPartOfWhole() holds on all ranks. Each becomes one dataset.
  std::set<std::string> jointArrays{};
};

/// Returns whether an array on the box `all` of a lattice shows that box of a source which has the
/// lattice's size, and which can be written part by part.
bool isPartOfWhole(vtkAbstractArray* array, const Box& all, const Index3& wholeSize);

/// Writes an array that lies on a lattice of `size`. Throws InputError for an array of variants.
void writeArray(const h5::Node& parent, const std::string& link, vtkAbstractArray* array,
  const Index3& size, bool isRow, const Progress& progress,
  const std::optional<SubExtent>& subExtent = {});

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
