// Prepares sparse pieces for a codec. Pieces that tile one lattice are coded in the bricks of the
// whole array, so that the decoded values do not depend on the split.
#pragma once

#include "sparse/SparseArray.h"

namespace vkern::sparse
{

/// A sparse array, and the ghost flags of its active voxels if it has any blanked entries.
struct BlankedArray
{
  std::shared_ptr<const SparseArray> array; // null for a piece that is dense or on another rank
  Channel flags{};
  std::uint8_t bits = 0; // of the flags, which mark a voxel as blanked

  /// Returns the blanks of the row of active values.
  Blanks blanks() const
  {
    return { reinterpret_cast<const std::uint8_t*>(flags.values.data()), bits };
  }
};

struct WholeBricks
{
  /// Has the stack of each sparse piece on this rank. A stack includes the voxels that the
  /// neighbours have in its bricks.
  std::vector<Piece> stacks;

  /// Some bricks of all ranks, the same however the array is split, on which a codec can choose its
  /// settings. It has no values if there are several pieces and each stands alone.
  Piece sample{};

  /// Owns the memory behind the blanks of the stacks.
  std::vector<Storage<std::uint8_t>> flags{};
};

/// `arrays` has an entry for each of `pieces`. Returns nothing if the bricks are under half full,
/// or if pieces that tile a lattice are not all sparse with one block size. Collective.
std::optional<WholeBricks> wholeBricksOf(const std::vector<Piece>& pieces,
  const std::vector<BlankedArray>& arrays, const PieceLayout& layout);

} // namespace vkern::sparse
