// The entry points of the library that HDF5 loads from HDF5_PLUGIN_PATH, and Python through ctypes.
#pragma once

#include "hdf5/FilterClass.h"

#pragma GCC visibility push(default)
extern "C"
{
  // NOLINTBEGIN(readability-identifier-naming): These are C functions, and HDF5 names its own.

  int H5PLget_plugin_type();

  /// Returns the FilterClass that a library offers to HDF5.
  const void* H5PLget_plugin_info();

  /// Returns the FilterClass of the ZFP decoder.
  const void* volumekernels_zfp_filter();

  /// Decodes a chunk into the `room` bytes at `decoded`. Returns null, or the reason of a failure.
  const char* volumekernels_decode(int filter, const unsigned* values, std::size_t valueCount,
    const void* stored, std::size_t bytes, void* decoded, std::int64_t room);

  // NOLINTEND(readability-identifier-naming)
}
#pragma GCC visibility pop
