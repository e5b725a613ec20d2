// Compresses the active voxels of sparse arrays in ZFP's own modes, and samples them for estimates.
#pragma once

#include "encoding/Stratum.h"
#include "sparse/compress/ActiveValues.h"

namespace vkern::sparse
{

/// Codes well-filled bricks as ZFP's blocks, and rounds scattered voxels. Collective.
std::vector<CompressedPiece> compressWithZfp(
  const ActiveValues& active, Backend backend, const Progress& progress);

/// Does what zfp::sampleBlocks() does. The strata of sparse pieces are sparse.
std::vector<Stratum> sampleForZfp(const ActiveValues& active, double share);

} // namespace vkern::sparse
