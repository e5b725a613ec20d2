#include "hdf5/ZfpChunk.h"

#include "zfp/stream/PatchedChunk.h"
#include "zfp/stream/Stream4D.h"

namespace vkern::hdf5
{
namespace
{

/// HDF5 1.x has no larger chunks, and a damaged header must not take all memory.
constexpr Index kMostChunkBytes = Index{ 1 } << 32;

void swapBytes(void* values, Index bytes, Index valueBytes)
{
  auto* first = static_cast<std::uint8_t*>(values);
  for (Index value = 0; value < bytes; value += valueBytes)
  {
    std::reverse(first + value, first + value + valueBytes);
  }
}

} // namespace

ZfpChunkFormat ZfpChunkFormat::of(const FilterValues& values)
{
  if (values.size() < 2)
  {
    throw InputError("it has no zfp header");
  }
  FilterValues header(values.begin() + 1, values.end());
  const auto bytes = static_cast<Index>(header.size() * sizeof(unsigned));
  // The header's bytes were stored as numbers, so they show the byte order of their writer.
  const bool isBigEndian = !zfp::StreamHeader::begins(header.data(), bytes);
  if (isBigEndian)
  {
    swapBytes(header.data(), bytes, sizeof(unsigned));
  }
  return { zfp::StreamHeader::read(header.data(), bytes, 4).format, isBigEndian };
}

Index ZfpChunkFormat::bytes() const
{
  return Shape{ stream.type, stream.size }.bytes() * stream.fourthLength;
}

void decodeZfpChunk(const FilterValues& values, const PaddedBytes& stored, const RoomFor& roomFor)
{
  const ZfpChunkFormat format = ZfpChunkFormat::of(values);
  const zfp::StreamFormat& stream = format.stream;
  if (format.bytes() > kMostChunkBytes)
  {
    throw InputError("its zfp header claims chunks of more than 4 GiB");
  }
  void* decoded = nullptr;
  if (stream.dims == 4)
  {
    const zfp::Stream4D blocks(stored, 0, stream);
    const auto [x, y, z] = stream.size;
    decoded = roomFor(format.bytes());
    blocks.decode({ {}, { x, y, z, stream.fourthLength }, { 1, x, x * y, x * y * z }, decoded });
  }
  else
  {
    const zfp::PatchedChunk chunk{ stream.type, stream, {},
      { zfp::parseBlocks(stored, stream), {} } };
    decoded = roomFor(format.bytes());
    chunk.decodeInto(decoded);
  }
  if (format.isBigEndian) // HDF5 expects the values in the order of the file's type.
  {
    swapBytes(decoded, format.bytes(), sizeOf(stream.type));
  }
}

} // namespace vkern::hdf5
