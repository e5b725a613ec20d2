// ZFP arrays in a .vkh5 file.
#pragma once

#include "IO/Vkh5/Vkh5Object.h"
#include "source/Piece.h"
#include "zfp/stream/PatchedChunk.h"

namespace vkern::vkh5
{

/// The chunks of an array that a box touches, in any of the forms that the format has for ZFP.
struct ZfpChunks
{
  ChunkedShape chunked;
  Index bytes;

  /// Takes a chunk's number, in which the components count fastest. Any thread may call it.
  std::function<zfp::PatchedChunk(Index number)> read;
};

ZfpChunks zfpChunksOf(const h5::Dataset& dataset, const Index3& size, const Box& box);

/// These read a group of version 1, and the fill values among its known values.
ZfpChunks zfpChunksInGroup(const h5::Node& group, const Index3& size, const Box& box);
Fills guaranteedFillsIn(const h5::Node& group);

/// Does what Encoding::writeJoined() says.
std::optional<Object> writeJoinedZfp(
  const std::vector<Piece>& pieces, const Index3& size, const Ranks& ranks, Plan& plan);

} // namespace vkern::vkh5
