// Decodes the chunks of a dataset on all cores or on the GPU, where HDF5 would take them in turn.
#pragma once

#include "IO/H5Zfp/RawChunks.h"
#include "exec/TileLoop.h"

namespace vkern::h5zfp
{

/// A hyperslab of a dataset whose Storage has `plainZfp`, and the memory for its values.
struct ZfpHyperslab
{
  RawChunks chunks;
  zfp::StreamFormat format;
  void* values;
};

/// Calls `readByHdf5` for the parts in chunks that were never written, or that skipped the filter.
void decodeZfpChunks(const ZfpHyperslab& wanted,
  const std::function<void(const Hyperslab&)>& readByHdf5, Backend backend,
  const Progress& progress);

} // namespace vkern::h5zfp
