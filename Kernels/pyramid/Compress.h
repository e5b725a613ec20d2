// Compresses whole arrays with the pyramid codec, with all cores or the GPU.
#pragma once

#include "encoding/ArrayLayout.h"
#include "encoding/SlabEncoder.h"
#include "pyramid/Planning.h"

namespace vkern::pyramid
{

/// Pieces that tile a lattice are coded in the chunks of the whole array, so that the values do not
/// depend on the split. Those on one rank then share one PyramidArray, which has the chunks that
/// they touch. Each piece must be a whole source. Collective.
std::vector<CompressedPiece> compress(const std::vector<Piece>& pieces, const Plan& plan,
  Backend backend, const Progress& progress = {}, const ArrayLayout& layout = ArrayLayout());

/// Returns an encoder that does the same for one piece of an array of `shape`.
std::unique_ptr<SlabEncoder> newSlabEncoder(const Shape& shape, PieceExtent piece, Plan plan);

} // namespace vkern::pyramid
