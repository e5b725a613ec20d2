// An array as the pieces of one bare zfp stream.
#pragma once

#include "Arrays/ArraySelection.h"
#include "zfp/stream/StreamHeader.h"
#include "zfp/stream/WholeStream.h"

namespace vkern
{

struct StreamParts
{
  Index3 size;
  zfp::StreamFormat format;
  std::vector<zfp::StreamPart> here;
};

/// Its own blocks if it is compressed, and else lossless ones. Throws InputError for an array that
/// a bare stream cannot hold.
StreamParts streamPartsOf(vtkDataObject* volume, const DistributedBlocks& grids,
  const VolumeArray& array, const Progress& progress);

} // namespace vkern
