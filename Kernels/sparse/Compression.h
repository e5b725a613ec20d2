// ZFP for arrays that may be sparse.
#pragma once

#include "zfp/Compress.h"

namespace vkern::sparse
{

struct CompressedPiece
{
  /// What the piece now reads as, and how it compares with what it was.
  std::shared_ptr<const Source> source;
  Comparison comparison;

  /// Of the values that were coded. Its array is null if there were none.
  zfp::CompressedPiece coded{};

  /// For each component, if the values were rounded and then coded losslessly.
  std::vector<zfp::ErrorGuarantee> rounding{};

  /// The bytes of the source, without the blocks that another piece counts.
  Index countedBytes() const;
};

/// As zfp::compress(), but of a SparseArray only the active voxels are coded, and the result is a
/// SparseArray with the same topology and background. Ranges are those of the active voxels. The
/// values of sparse pieces that tile a lattice do not depend on the split.
std::vector<CompressedPiece> compress(const std::vector<zfp::Piece>& pieces,
  const zfp::Request& request, Backend backend, const Progress& progress = {},
  zfp::PieceLayout pieceLayout = {});

} // namespace vkern::sparse
