// Which algorithms may be given an on-demand array. Every other one gets a plain array.
#pragma once

#include <cstdint>

class vtkAlgorithm;
class vtkDataArray;

namespace vkern
{

/// What an algorithm does with the arrays of its input.
enum class ArrayAccess : std::uint8_t
{
  Any,          // It reads no values, or it is one of this plugin's.
  Copies,       // It reads and copies values through vtkDataArray, which makes doubles of them.
  Interpolates, // It also interpolates them, with weights from 0 to 1.
  TakesPointer, // It also takes a pointer to all values of some arrays, and does not check it.
  Probes,       // It interpolates with weights that may be slightly negative.
  Unknown
};

ArrayAccess arrayAccessOf(vtkAlgorithm* algorithm);

/// Returns whether that access reads the on-demand `array` as it would read a plain one.
bool readsCorrectly(ArrayAccess access, vtkDataArray* array);

} // namespace vkern
