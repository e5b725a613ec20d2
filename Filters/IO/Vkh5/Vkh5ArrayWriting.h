// Writes VTK's arrays in a .vkh5 file: their values, and their labels.
#pragma once

#include "IO/Vkh5/Vkh5Object.h"
#include "ranks/Ranks.h"

#include <vtkAbstractArray.h>
#include <vtkSmartPointer.h>

namespace vkern::vkh5
{

/// The attribute by which a step of a series tells what it has in common with the step before.
inline constexpr const char* kFingerprint = "Fingerprint";

/// Returns an array's name as the name of a link, with '/', '%' and a leading '.' escaped as in a
/// URL.
std::string linkNameOf(const std::string& name);

/// One grid's part of an array. The boxes count from the corner of the whole array.
struct ArrayPiece
{
  vtkSmartPointer<vtkAbstractArray> array;
  Box all;
  Box used = all; // without ghosts
};

/// An array on a lattice of `size`, and this rank's pieces of it.
struct ArrayInPieces
{
  std::string link;
  Index3 size;
  std::vector<ArrayPiece> own;
  Ranks ranks{};
};

/// Throws InputError for an array of variants. The result means nothing on a rank without a piece.
/// Collective.
Object writeArray(const ArrayInPieces& array, Plan& plan, bool needsFingerprint = false);

} // namespace vkern::vkh5
