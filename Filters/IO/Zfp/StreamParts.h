// Turns an array into the parts of one bare zfp stream.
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

/// Returns the array's own blocks if it is compressed, and else codes it losslessly. Throws
/// InputError for an array that a bare stream cannot hold. Collective.
StreamParts streamPartsOf(vtkDataObject* volume, const DistributedBlocks& grids,
  const VolumeArray& array, const Progress& progress);

} // namespace vkern
