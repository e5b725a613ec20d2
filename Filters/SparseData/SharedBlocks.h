// The blocks of a sparse grid that reach into several pieces.
#pragma once

#include "Grid/BlockOwnership.h"
#include "SparseData/BoxParts.h"

namespace vkern
{

/// Gives every run its `joined` figures. Of the parts with voxels in a block, the first on the
/// lowest rank draws it, so only figures move and no values. All ranks' parts have the same
/// channels.
void joinSharedBlocks(std::vector<BoxPart>& parts, const BlockOwnership& ownership);

} // namespace vkern
