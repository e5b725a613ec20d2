// Decides which algorithms may be given an on-demand array. Every other algorithm gets a plain one.
#pragma once

#include <cstdint>

class vtkAlgorithm;
class vtkDataArray;

namespace vkern
{

/// Describes what an algorithm does with the arrays of its input.
enum class ArrayAccess : std::uint8_t
{
  Any,          // It reads no values, or it is one of this plugin's.
  Copies,       // It reads and copies values through vtkDataArray, which makes doubles of them.
  Interpolates, // It also interpolates them, with weights from 0 to 1.
  TakesPointer, // It also takes a pointer to all values of some arrays, and does not check it.
  Probes,       // It interpolates with weights that may be slightly negative.
  Unknown
};

/// Returns Unknown for a class that ArrayAccess.cxx does not list.
ArrayAccess arrayAccessOf(vtkAlgorithm* algorithm);

/// Returns whether an algorithm with `access` gets the same values from the on-demand `array` as
/// from a plain array.
bool readsCorrectly(ArrayAccess access, vtkDataArray* array);

} // namespace vkern
