// The HDF5 filters, through the entry points of their library. An input is a byte of choices, the
// number of the filter's values, those values, and a stored chunk.
#include "Fuzz/Fuzzing.h"
#include "core/Crc32.h"
#include "hdf5/Library.h"
#include "pyramid/format/StoredChunk.h"

namespace vkern::fuzzing
{
namespace
{

constexpr Index kChecksumBytes = sizeof(std::uint32_t);
constexpr unsigned kReverse = 0x100; // H5Z_FLAG_REVERSE

/// Checksums would stop flipped bits before they reach the parsers.
void mendChecksums(hdf5::Codec codec, Bytes& stored)
{
  const auto count = static_cast<Index>(stored.size());
  if (codec == hdf5::Codec::PatchedZfp && count > kChecksumBytes)
  {
    const std::uint32_t checksum = crc32Of(&stored[kChecksumBytes], count - kChecksumBytes);
    std::memcpy(stored.data(), &checksum, kChecksumBytes);
    return;
  }
  std::uint32_t checksum = 0;
  for (Index start = 0, end = pyramid::kFirstSegmentBytes; start + kChecksumBytes < count;
    start = end, end *= 2)
  {
    const Index length = std::min(end, count) - start - kChecksumBytes;
    checksum = crc32Of(&stored[start], length, checksum);
    std::memcpy(&stored[start + length], &checksum, kChecksumBytes);
  }
}

/// Decodes as HDF5 does, and then as Python does into memory that holds something else. The
/// results differ if the decoder leaves a part of its output unwritten.
void decodeTwice(
  const hdf5::FilterClass& filter, const hdf5::FilterValues& values, const Bytes& stored)
{
  std::size_t capacity = stored.size();
  void* buffer = std::malloc(capacity + 1);
  std::copy(stored.begin(), stored.end(), static_cast<std::uint8_t*>(buffer));
  const std::size_t bytes =
    filter.filter(kReverse, values.size(), values.data(), stored.size(), &capacity, &buffer);
  Bytes again(bytes, 0x5A);
  const char* failure = volumekernels_decode(filter.id, values.data(), values.size(), stored.data(),
    stored.size(), again.data(), static_cast<Index>(bytes));
  if ((failure != nullptr) != (bytes == 0) ||
    !std::equal(again.begin(), again.end(), static_cast<const std::uint8_t*>(buffer)))
  {
    std::abort();
  }
  std::free(buffer);
}

} // namespace
} // namespace vkern::fuzzing

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count)
{
  using namespace vkern;
  fuzzing::Input input(bytes, count);
  const int choices = input.take<std::uint8_t>();
  const bool isOwn = (choices & 1) != 0;
  const bool keepsChecksums = (choices & 2) != 0;
  const hdf5::FilterValues values =
    generated(input.below(8), [&](int) { return input.take<unsigned>(); });
  Bytes stored(bytes + count - input.left(), bytes + count);
  if (isOwn && !keepsChecksums && !values.empty())
  {
    fuzzing::mendChecksums(static_cast<hdf5::Codec>(values.front()), stored);
  }
  const void* filter = isOwn ? H5PLget_plugin_info() : volumekernels_zfp_filter();
  fuzzing::decodeTwice(*static_cast<const hdf5::FilterClass*>(filter), values, stored);
  return 0;
}
