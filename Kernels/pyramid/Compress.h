// Compresses whole arrays with the pyramid codec, with all cores or the GPU.
#pragma once

#include "pyramid/Planning.h"

namespace vkern::pyramid
{

/// Returns the parts of this rank's pieces that they own, for Statistics.
std::vector<Piece> ownedParts(const std::vector<Piece>& pieces, const PieceLayout& layout);

/// Pieces that tile a lattice are coded in the chunks of the whole array, so that the values do not
/// depend on the split. Those on one rank then share one PyramidArray, which has the chunks that
/// they touch. Each piece must be a whole source. Collective.
std::vector<CompressedPiece> compress(const std::vector<Piece>& pieces, const Plan& plan,
  Backend backend, const Progress& progress = {}, const PieceLayout& layout = {});

} // namespace vkern::pyramid
