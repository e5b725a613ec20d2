// Compresses whole arrays in ZFP's own four modes, with all cores or the GPU.
#pragma once

#include "source/Piece.h"
#include "zfp/modes/BlockPlan.h"

namespace vkern::zfp
{

/// Returns the request for Lossless on an array whose fill values are known.
Request losslessWith(const Fills& fills);

/// Does what compress() does, for one or more pieces in one of ZFP's modes. Collective.
std::vector<CompressedPiece> compressBlocks(const std::vector<Piece>& pieces,
  const Request& request, Backend backend, const Progress& progress = {},
  const PieceLayout& layout = {});

/// Returns what compressBlocks() would promise for each component, or nothing if it would be
/// lossless. Collective.
std::vector<ErrorGuarantee> guaranteesOf(
  const std::vector<Piece>& pieces, const Request& request, const Ranks& ranks);

} // namespace vkern::zfp
