// Compresses whole arrays in any mode, with all cores or the GPU. This is where a request meets its
// codec: ZFP, or the pyramid codec of the bounded modes.
#pragma once

#include "zfp/modes/Compressor.h"

namespace vkern::zfp
{

using vkern::CompressedPiece;
using vkern::Mode;
using vkern::Request;

/// Compresses the pieces of one array. Each must be a whole source, and all must have one type and
/// component count. Ranges and fill values are found over all pieces together. Beside the result,
/// this needs memory only for the tiles in flight.
///
/// Of a sparse piece only the active voxels count and are coded, and the result has the same
/// topology and background. Collective.
std::vector<CompressedPiece> compress(const std::vector<Piece>& pieces, const Request& request,
  Backend backend, const Progress& progress = {}, const PieceLayout& layout = {});

} // namespace vkern::zfp
