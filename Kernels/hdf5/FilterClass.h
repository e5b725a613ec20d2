// The decoders as HDF5 calls them. They call no function of HDF5, and so serve every build of it.
#pragma once

#include "hdf5/ChunkDecoding.h"

#include <string>

namespace vkern::hdf5
{

/// Has the layout of HDF5's H5Z_class2_t.
struct FilterClass
{
  using Function = std::size_t (*)(unsigned flags, std::size_t valueCount, const unsigned* values,
    std::size_t bytes, std::size_t* capacity, void** buffer);

  int version;
  int id;
  unsigned encoderPresent;
  unsigned decoderPresent;
  const char* name;
  void* canApply;
  void* setLocal;
  Function filter;
};

/// Returns the class of kOwnFilter or kZfpFilter, which only decodes.
const FilterClass& filterClassOf(int id);

/// Decodes a chunk of either filter. Returns false if that fails, and never throws.
bool tryDecoding(int id, const unsigned* values, std::size_t valueCount, const void* stored,
  std::size_t bytes, const RoomFor& roomFor);

/// Holds the reason of the calling thread's last failure, which a filter cannot tell HDF5.
std::string& lastFilterError();

} // namespace vkern::hdf5
