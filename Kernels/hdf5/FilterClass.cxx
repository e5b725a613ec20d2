#include "hdf5/FilterClass.h"

namespace vkern::hdf5
{
namespace
{

constexpr unsigned kReverse = 0x100; // H5Z_FLAG_REVERSE

// A file keeps this name, and HDF5 shows it to a program that lacks the filter.
constexpr const char* kOwnName =
  "VolumeKernels: pip install the VolumeKernels repository, and import volumekernels";

/// HDF5 takes the buffers of filters from malloc(), and a result of zero for a failure.
template <int Id>
std::size_t runFilter(unsigned flags, std::size_t valueCount, const unsigned* values,
  std::size_t bytes, std::size_t* capacity, void** buffer)
{
  // Aligned memory would not reuse the last chunk's, and each of its pages would fault again.
  std::unique_ptr<void, decltype(&std::free)> decoded(nullptr, std::free);
  Index decodedBytes = 0;
  const auto roomFor = [&](Index count)
  {
    decoded.reset(std::malloc(decodedBytes = count));
    return decoded ? decoded.get() : throw std::bad_alloc();
  };
  if ((flags & kReverse) == 0 || !tryDecoding(Id, values, valueCount, *buffer, bytes, roomFor))
  {
    return 0;
  }
  std::free(*buffer);
  *buffer = decoded.release();
  return *capacity = decodedBytes;
}

} // namespace

const FilterClass& filterClassOf(int id)
{
  static constexpr FilterClass kOwn{ 1, kOwnFilter, 0, 1, kOwnName, {}, {}, runFilter<kOwnFilter> };
  static constexpr FilterClass kZfp{ 1, kZfpFilter, 0, 1, "ZFP, decoded by VolumeKernels", {}, {},
    runFilter<kZfpFilter> };
  return id == kOwnFilter ? kOwn : kZfp;
}

bool tryDecoding(int id, const unsigned* values, std::size_t valueCount, const void* stored,
  std::size_t bytes, const RoomFor& roomFor)
{
  try
  {
    const PaddedBytes padded(static_cast<Index>(bytes));
    std::copy_n(static_cast<const std::uint8_t*>(stored), bytes, padded.data());
    const auto decode = id == kOwnFilter ? decodeOwnChunk : decodeZfpChunk;
    decode({ values, values + valueCount }, padded, roomFor);
    return true;
  }
  catch (const std::exception& error)
  {
    lastFilterError() = error.what();
    return false;
  }
}

std::string& lastFilterError()
{
  thread_local std::string error;
  return error;
}

} // namespace vkern::hdf5
