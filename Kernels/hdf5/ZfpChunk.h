// The values of the filter H5Z-ZFP are a version word and then the zfp header of every chunk.
#pragma once

#include "hdf5/ChunkDecoding.h"
#include "zfp/stream/StreamHeader.h"

namespace vkern::hdf5
{

struct ZfpChunkFormat
{
  /// Throws InputError unless the values hold a zfp header.
  static ZfpChunkFormat of(const FilterValues& values);

  /// Returns the size of a decoded chunk.
  Index bytes() const;

  zfp::StreamFormat stream;

  /// Is true if a big-endian machine wrote the dataset. Its streams are like any others.
  bool isBigEndian;
};

} // namespace vkern::hdf5
