// Decodes the chunks of H5Z-ZFP. The filter's values are a version word and then a zfp header.
#include "hdf5/ChunkDecoding.h"
#include "zfp/stream/PatchedChunk.h"

namespace vkern::hdf5
{

void decodeZfpChunk(const FilterValues& values, const PaddedBytes& stored, const RoomFor& roomFor)
{
  if (values.size() < 2)
  {
    throw InputError("it has no zfp header");
  }
  const auto headerBytes = static_cast<Index>((values.size() - 1) * sizeof(unsigned));
  const zfp::StreamFormat format = zfp::StreamHeader::read(&values[1], headerBytes).format;
  const zfp::PatchedChunk chunk{ format.type, format, {},
    { zfp::parseBlocks(stored, format), {} } };
  chunk.decodeInto(roomFor(Shape{ format.type, format.size }.bytes()));
}

} // namespace vkern::hdf5
