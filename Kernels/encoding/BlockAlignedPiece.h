// Widens the pieces of an array to a codec's whole blocks, which have the side Source::kGrain.
// Pieces that tile one lattice are coded in the blocks of the whole array, so that the decoded
// values do not depend on how the array is split.
#pragma once

#include "source/Exchange.h"

namespace vkern
{

/// The whole blocks around a piece. All boxes but `box` count from the first of these blocks.
struct BlockAlignedPiece
{
  Box box; // in the whole array
  Shape shape;

  /// Holds the piece's real values, and its neighbours' values around them.
  std::vector<Piece> parts;

  Box shown;                // the piece itself
  std::vector<Box> counted; // the parts of `shown` that the piece owns
};

/// Returns the blocks around a piece of an array of `shape`, without any parts.
BlockAlignedPiece blocksAround(const PieceExtent& piece, const Shape& shape);

class BlockAlignedPieces
{
public:
  /// Each piece must be a whole source. Collective.
  BlockAlignedPieces(std::vector<Piece> pieces, const PieceLayout& layout);

  /// Returns an entry for each piece. The entry of another rank's piece has no parts.
  const std::vector<BlockAlignedPiece>& each() const { return aligned_; }

private:
  std::vector<BlockAlignedPiece> aligned_;
};

/// Returns the smallest box around `box` that can be joined from the coded blocks of an array of
/// `size`. The result starts at a block, and has as many dimensions as the array.
Box joinableAround(const Box& box, const Index3& size);

/// Returns the blocks whose first value lies in `box`, clipped to an array of `size`.
Box blocksStartingIn(const Box& box, const Index3& size);

} // namespace vkern
