// Decompresses the zlib and Blosc streams in VDB files.
#pragma once

#include "core/Box.h"

#include <cstddef>

namespace vkern::vdb
{

enum class Codec : std::uint8_t
{
  None,
  Zip,
  Blosc
};

/// Throws InputError unless the stream is sound and gives exactly `count` bytes.
void decompress(Codec codec, const std::byte* stream, Index streamBytes, void* bytes, Index count);

} // namespace vkern::vdb
