// Checks that two grids can be merged voxel by voxel.
#pragma once

#include "Grid/DistributedBlocks.h"

namespace vkern
{

/// Returns whether both lists have as many grids, and each pair has the same points and rank.
bool haveSamePoints(const DistributedBlocks& first, const DistributedBlocks& second);

/// Returns what to add to the indices of `other` to get the indices of `input`. Throws InputError,
/// which says what differs, unless both are images on one lattice.
Index3 offsetBetween(vtkDataSet* input, vtkDataSet* other);

} // namespace vkern
