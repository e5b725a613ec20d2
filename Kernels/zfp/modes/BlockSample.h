// Draws a fixed sample of an array's ZFP blocks, and stacks them into small arrays for the codec.
#pragma once

#include "encoding/Stratum.h"

namespace vkern::zfp
{

/// Draws about `share` of the blocks of this rank's pieces. For a share above a half, the strata
/// are the pieces themselves. `extents` are as in PieceLayout.
std::vector<Stratum> sampleBlocks(
  const std::vector<Piece>& pieces, const std::vector<PieceExtent>& extents, double share);

} // namespace vkern::zfp
