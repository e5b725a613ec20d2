// What is coded for a piece of an array. Pieces that tile one lattice are coded in the blocks of
// the whole, so that their values do not depend on how it is split.
#pragma once

#include "source/Exchange.h"

namespace vkern::zfp
{

/// Where a piece lies on the lattice.
struct Footprint
{
  Box all;
  Box real;               // without ghosts
  std::vector<Box> owned; // where it is the one piece that counts
};

/// Whole blocks around a piece. All boxes count from its corner.
struct BlockAlignedPiece
{
  Box box; // in the whole
  Shape shape;

  /// The piece's real values, and its neighbours' around them.
  std::vector<vkern::Piece> parts;

  Box shown;                // the piece
  std::vector<Box> counted; // what it owns of that
};

class BlockAlignedPieces
{
public:
  /// `pieces` are whole, and each stands alone if there are no `footprints`.
  BlockAlignedPieces(
    std::vector<vkern::Piece> pieces, const std::vector<Footprint>& footprints, const Ranks& ranks);

  /// Without parts for another rank's piece.
  const std::vector<BlockAlignedPiece>& each() const { return aligned_; }

  /// The size of the whole, unless the pieces stand alone.
  const std::optional<Index3>& wholeSize() const { return wholeSize_; }

  /// Gives every rank the same boxes of the whole.
  std::vector<std::vector<vkern::Piece>> fetchForAll(const std::vector<Box>& boxes) const;

private:
  Ranks ranks_;
  std::optional<Index3> wholeSize_;
  std::vector<vkern::Piece> cover_; // has each place once
  std::vector<BlockAlignedPiece> aligned_;
};

/// The blocks whose first value lies in `box`, as far as they lie in an array of `size`.
Box blocksStartingIn(const Box& box, const Index3& size);

} // namespace vkern::zfp
