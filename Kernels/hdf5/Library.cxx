// The entry points of the library that HDF5 loads from HDF5_PLUGIN_PATH, and Python through ctypes.
#include "core/Error.h"
#include "hdf5/FilterClass.h"

#pragma GCC visibility push(default)
extern "C"
{
  // NOLINTBEGIN(readability-identifier-naming): These are C functions, and HDF5 names its own.

  int H5PLget_plugin_type()
  {
    return 0; // H5PL_TYPE_FILTER
  }

  const void* H5PLget_plugin_info()
  {
    return &vkern::hdf5::filterClassOf(vkern::hdf5::kOwnFilter);
  }

  const void* volumekernels_zfp_filter()
  {
    return &vkern::hdf5::filterClassOf(vkern::hdf5::kZfpFilter);
  }

  /// Decodes a chunk into the `room` bytes at `decoded`. Returns null, or the reason of a failure.
  const char* volumekernels_decode(int filter, const unsigned* values, std::size_t valueCount,
    const void* stored, std::size_t bytes, void* decoded, std::int64_t room)
  {
    const auto roomFor = [&](vkern::Index needed)
    {
      return needed == room
        ? decoded
        : throw vkern::InputError("its filter's values do not fit the shape of its chunks");
    };
    return vkern::hdf5::tryDecoding(filter, values, valueCount, stored, bytes, roomFor)
      ? nullptr
      : vkern::hdf5::lastFilterError().c_str();
  }

  // NOLINTEND(readability-identifier-naming)
}
#pragma GCC visibility pop
