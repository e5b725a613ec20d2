// Whether two grids can be merged voxel by voxel.
#pragma once

#include "Grid/DistributedBlocks.h"

namespace vkern
{

/// Whether there are as many of each, and each has the points and the rank of the other in its
/// place.
bool haveSamePoints(const DistributedBlocks& first, const DistributedBlocks& second);

/// What to add to the indices of `other` to get those of `input`. Throws InputError, which says
/// what differs, unless both are images on one lattice.
Index3 offsetBetween(vtkDataSet* input, vtkDataSet* other);

} // namespace vkern
