#include "IO/Vdb/Decompression.h"

#include "IO/Vdb/FileCursor.h"

#include <blosc.h>
#include <vtk_zlib.h>

namespace vkern::vdb
{

void decompress(Codec codec, const std::byte* stream, Index streamBytes, void* bytes, Index count)
{
  if (codec == Codec::Zip)
  {
    uLongf made = count;
    const int status = uncompress(
      static_cast<Bytef*>(bytes), &made, reinterpret_cast<const Bytef*>(stream), streamBytes);
    requireSound(
      status == Z_OK && static_cast<Index>(made) == count, "zlib cannot decompress its values");
  }
  else if (codec == Codec::Blosc)
  {
    std::size_t held = 0;
    requireSound(blosc_cbuffer_validate(stream, streamBytes, &held) == 0 &&
        static_cast<Index>(held) == count &&
        (count == 0 || blosc_decompress_ctx(stream, bytes, count, 1) == count),
      "Blosc cannot decompress its values");
  }
  else
  {
    requireSound(streamBytes == count, "it has the wrong number of values");
    std::copy_n(stream, count, static_cast<std::byte*>(bytes));
  }
}

} // namespace vkern::vdb
