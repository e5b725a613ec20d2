// Prepares sparse pieces for ZFP. Pieces that tile one lattice are coded in the bricks of the
// whole array, so that the decoded values do not depend on the split.
#pragma once

#include "sparse/compress/ActiveValues.h"

namespace vkern::sparse
{

struct WholeBricks
{
  /// Has the stack of each sparse piece on this rank. A stack includes the voxels that the
  /// neighbours have in its bricks.
  std::vector<Piece> stacks;

  /// Owns the memory behind the blanks of the stacks.
  std::vector<Storage<std::uint8_t>> flags{};
};

/// `arrays` has an entry for each of `pieces`. Returns nothing if the bricks are under half full,
/// or if pieces that tile a lattice are not all sparse with one block size. Collective.
std::optional<WholeBricks> wholeBricksOf(const std::vector<Piece>& pieces,
  const std::vector<BlankedArray>& arrays, const PieceLayout& layout);

} // namespace vkern::sparse
