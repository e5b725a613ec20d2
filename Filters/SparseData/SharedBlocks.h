// The blocks of a sparse grid that reach into several pieces.
#pragma once

#include "Grid/BlockOwnership.h"
#include "SparseData/BoxParts.h"

namespace vkern
{

/// Gives every run its `joined` figures. Among the parts with voxels in a block, the first part on
/// the lowest rank draws the block, so only figures move and no values. All ranks' parts must have
/// the same channels. Collective.
void joinSharedBlocks(std::vector<BoxPart>& parts, const BlockOwnership& ownership);

} // namespace vkern
