// The pieces of an array, and how they lie together. As in VTK, a piece is one block's or one
// rank's part.
#pragma once

#include "ranks/Ranks.h"
#include "source/Source.h"

namespace vkern
{

/// A box of a source, as a part of a larger array. `Piece{ source }` is the whole source.
struct Piece
{
  std::shared_ptr<const Source> values;
  Box box{ {}, values ? values->shape().size : Index3{} }; // the part of `values` that counts
  Index3 origin{}; // where the first of `values` lies in the array
  Blanks blanks{};

  /// Returns all of `source` as one piece.
  static Piece whole(const std::shared_ptr<const Source>& source, const Blanks& blanks)
  {
    return { source, { {}, source->shape().size }, {}, blanks };
  }

  /// Returns `box` in the indices of the array.
  Box placed() const { return box.movedBy(origin); }

  /// Returns what the piece has in `part` of the array.
  Piece intersection(const Box& part) const
  {
    return { values, box.intersection(part.relativeTo(origin)), origin, blanks };
  }

  /// Returns the piece as a part of an array that starts at `corner` of this one.
  Piece relativeTo(const Index3& corner) const
  {
    return { values, box, minus(origin, corner), blanks };
  }

  /// Returns the bytes of the blanks as a source, or null if the piece has no blanks.
  std::shared_ptr<const Source> flags() const
  {
    return blanks.flags ? std::make_shared<PlainSource>(blanks.flagsOf(values->shape().size))
                        : nullptr;
  }
};

/// Where a piece lies on a lattice.
struct PieceExtent
{
  Box all;
  Box real;                 // without the layers of ghosts
  std::vector<Box> owned{}; // disjoint parts of `real` that no other piece owns
};

/// How pieces make one array. Every rank lists all pieces, in the same order.
struct PieceLayout
{
  Ranks ranks{};

  /// Has an entry for each piece if the pieces tile a lattice, and is empty if each stands alone.
  std::vector<PieceExtent> extents{};
};

} // namespace vkern
