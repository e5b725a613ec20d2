// An array as the pieces of one bare zfp stream.
#pragma once

#include "ArraySelection.h"
#include "zfp/StreamHeader.h"
#include "zfp/WholeStream.h"

namespace vkern
{

struct StreamPieces
{
  Index3 size;
  zfp::StreamFormat format;
  std::vector<zfp::CodedPiece> here;
};

/// Its own blocks if it is compressed, and else lossless ones. Throws InputError for an array that
/// a bare stream cannot hold.
StreamPieces streamPiecesOf(
  vtkDataObject* volume, const Grids& grids, const VolumeArray& array, const Progress& progress);

} // namespace vkern
