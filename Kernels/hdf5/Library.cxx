#include "hdf5/Library.h"

#include "core/Error.h"
#include "exec/Machine.h"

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

const char* volumekernels_decode(int filter, const unsigned* values, std::size_t valueCount,
  const void* stored, std::size_t bytes, void* decoded, std::int64_t room)
{
  const vkern::OneThread alone; // The caller spreads the chunks over threads of its own.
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
