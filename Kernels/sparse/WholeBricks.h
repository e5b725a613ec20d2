// What ZFP is given of sparse pieces that tile one lattice, so that their bricks are coded as those
// of the whole are.
#pragma once

#include "sparse/SparseArray.h"
#include "zfp/Compress.h"

namespace vkern::sparse
{

struct WholeBricks
{
  /// Whether the bricks of the whole are at least half full.
  bool areWorthStacking = false;

  /// If so, for each piece that is here: its stack, with what the neighbours have of its bricks.
  Sources stacks{};

  /// And some bricks of the whole, for choosing a tolerance.
  std::shared_ptr<const zfp::Piece> sample{};
};

/// Nothing unless all pieces are sparse in one way, have no blanks, and are one or tile a lattice.
std::optional<WholeBricks> wholeBricksOf(
  const std::vector<zfp::Piece>& pieces, const zfp::Arrangement& arrangement);

} // namespace vkern::sparse
