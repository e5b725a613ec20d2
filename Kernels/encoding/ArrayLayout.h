// Finds, among the pieces of an array, one that has each value.
#pragma once

#include "source/Piece.h"

namespace vkern
{

/// A layout of pieces, with the parts of them that have each value of the array once.
struct ArrayLayout : PieceLayout
{
  /// Describes pieces that each stand alone, and lists no parts.
  explicit ArrayLayout(Ranks ranks = {})
    : PieceLayout{ std::move(ranks) }
  {
  }

  /// Each piece must be a whole source.
  ArrayLayout(std::vector<Piece> pieces, PieceLayout layout);

  /// Returns the parts on this rank that are not empty.
  std::vector<Piece> partsHere() const;

  Box whole; // on the lattice, if there is one

  /// On a lattice their indices start at the corner of `whole`. Elsewhere they are the pieces.
  std::vector<Piece> parts;
};

/// Returns whether the pieces have the same bits wherever they share values, apart from ghosts.
/// Collective.
bool agreeWhereShared(const std::vector<Piece>& pieces, const ArrayLayout& layout);

/// Returns the parts as one array of `shape`, with NaN for their blanks if it `masks` them.
std::shared_ptr<const Source> joinedAs(const Shape& shape, std::vector<Piece> parts, bool masks);

} // namespace vkern
