// Finds, among pieces that tile a lattice, one that has each value of the whole array.
#pragma once

#include "source/Piece.h"

namespace vkern
{

struct Cover
{
  /// Each piece must be a whole source, with an entry in `extents`.
  Cover(std::vector<Piece> pieces, const std::vector<PieceExtent>& extents);

  Box whole; // on the lattice

  /// Has each value once, in indices that start at the corner of `whole`.
  std::vector<Piece> parts;
};

/// Returns whether the pieces have the same bits wherever they share values, apart from ghosts.
/// Collective.
bool agreeWhereShared(const std::vector<Piece>& pieces, const PieceLayout& layout);

/// Returns the parts as one array of `shape`, with NaN for their blanks if it `masks` them.
std::shared_ptr<const Source> joinedAs(const Shape& shape, std::vector<Piece> parts, bool masks);

} // namespace vkern
