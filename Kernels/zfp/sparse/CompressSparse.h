// Compresses the active voxels of sparse arrays with ZFP.
#pragma once

#include "zfp/Compress.h"

namespace vkern::zfp
{

/// Does what compress() does, for an array that has sparse pieces. Of such a piece only the active
/// voxels are coded, and the result is sparse with the same topology and background. Ranges are
/// found over the active voxels. If the pieces are sparse and tile a lattice, the decoded values do
/// not depend on the split. Collective.
std::vector<CompressedPiece> compressSparse(const std::vector<Piece>& pieces, Request request,
  Backend backend, const Progress& progress = {}, const PieceLayout& layout = {});

} // namespace vkern::zfp
