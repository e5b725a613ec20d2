// Properties that several sparse filters have.
#pragma once

#include "Core/Execution.h"
#include "sparse/MapOperations.h"

namespace vkern
{

inline sparse::Operation operationOf(int property)
{
  return enumOf(
    property, sparse::Operation::Last, "Operation must be 'Sum', 'Mean', 'Min', 'Max' or 'Last'.");
}

/// A grid that travels as boxes alone has at most this many voxels on a side.
inline constexpr Index kLongestSide = 1 << 20;

/// Throws InputError, which ends with `mend`, unless VTK's extents can hold the voxels, and no side
/// is longer than kLongestSide.
inline void requireDomain(const Box& voxels, const std::string& mend)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    const std::string along = std::string(" along ") + "xyz"[axis];
    if (voxels.size[axis] > kLongestSide)
    {
      throw InputError("The sparse grid would span " + std::to_string(voxels.size[axis]) +
        " voxels" + along + ", but may span at most " + std::to_string(kLongestSide) + ". " + mend);
    }
    if (voxels.origin[axis] <= INT32_MIN || voxels.end(axis) >= INT32_MAX)
    {
      throw InputError(
        "The sparse grid would lie more than 2^31 voxels from the origin" + along + ". " + mend);
    }
  }
}

} // namespace vkern
