// The blocks of a sparse grid that reach into several pieces.
#pragma once

#include "BoxParts.h"
#include "Lattice.h"

namespace vkern
{

/// Gives every run its `joined` figures. Of the parts with voxels in a block, the first on the
/// lowest rank draws it, so only figures move and no values. All ranks' parts have the same
/// channels.
void joinSharedBlocks(std::vector<BoxPart>& parts, const Lattice& lattice);

} // namespace vkern
