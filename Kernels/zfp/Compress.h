// Compresses whole arrays in any mode, with all cores or the GPU. This is where a request meets its
// codec: ZFP, or the pyramid codec of the bounded modes.
#pragma once

#include "encoding/Request.h"
#include "source/Piece.h"
#include "zfp/storage/CompressedArray.h"

namespace vkern::zfp
{

using vkern::CompressedPiece;
using vkern::Mode;
using vkern::Request;

/// Returns ZFP's own settings for one of its four modes.
Parameters parametersOf(Mode mode, double parameter, ScalarType type, int dims);

/// Compresses the pieces of one array. Each must be a whole source, and all must have one type and
/// component count. Ranges and fill values are found over all pieces together. Beside the result,
/// this needs memory only for the tiles in flight. Collective.
std::vector<CompressedPiece> compress(const std::vector<Piece>& pieces, const Request& request,
  Backend backend, const Progress& progress = {}, const PieceLayout& layout = {});

/// Returns what compress() would promise for each component in one of ZFP's modes, or nothing if it
/// would be lossless. Collective.
std::vector<ErrorGuarantee> guaranteesOf(
  const std::vector<Piece>& pieces, const Request& request, const Ranks& ranks);

} // namespace vkern::zfp
