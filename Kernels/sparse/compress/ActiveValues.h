// Shows a codec only the active voxels of sparse arrays, and makes sparse arrays of its results.
#pragma once

#include "encoding/ArrayLayout.h"
#include "pyramid/Planning.h"
#include "sparse/SparseArray.h"

namespace vkern::sparse
{

/// A sparse array, and the ghost flags of its active voxels if it has any blanked entries.
struct BlankedArray
{
  /// Returns the blanks of the row of active values.
  Blanks blanks() const
  {
    return { reinterpret_cast<const std::uint8_t*>(flags.values.data()), bits };
  }

  /// Returns the result for the array with `values` as its row, which reads from `coded`. The row
  /// is kept plain if coding has made it no smaller.
  CompressedPiece with(const std::shared_ptr<const Source>& values, CompressedPiece coded) const;

  std::shared_ptr<const SparseArray> array; // null for a piece that is dense or on another rank
  Channel flags{};
  std::uint8_t bits = 0; // of the flags, which mark a voxel as blanked
};

/// The pieces of one array, as a codec sees them. An array without sparse pieces stays as it is.
struct ActiveValues
{
  /// Takes what zfp::compress() takes, with at least one piece. Collective.
  ActiveValues(const std::vector<Piece>& pieces, Request request, const PieceLayout& layout);

  /// Rows stand alone, wherever their pieces lie.
  ArrayLayout layoutOfRows() const { return isSparse ? ArrayLayout(layout.ranks) : layout; }

  /// Counts each active voxel once. A voxel's place in its row depends on the split, so the
  /// values of a sparse array round alone. Collective.
  pyramid::Statistics statistics() const;

  /// Turns the result for each row into that for its piece.
  std::vector<CompressedPiece> resultsOf(std::vector<CompressedPiece> ofRows) const;

  /// Returns what this rank's topologies and backgrounds add to the result of the rows.
  CompressedPiece withoutRows() const;

  std::vector<Piece> pieces;
  Request request; // with the sentinels that the backgrounds decide on
  ArrayLayout layout;
  bool isSparse;    // on any rank
  bool usesPyramid; // and not ZFP

  /// These have an entry for each piece. A dense piece is its own row, and a piece without active
  /// voxels has a stand-in.
  std::vector<BlankedArray> arrays;
  std::vector<Piece> rows;
};

/// Returns a piece that the codecs skip.
Piece standInFor(const Piece& piece);

} // namespace vkern::sparse
