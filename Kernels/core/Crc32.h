#pragma once

#include "core/Box.h"

#include <cstdint>

namespace vkern
{

/// Returns the CRC-32 that zlib has. `earlier` is that of the bytes before these.
std::uint32_t crc32Of(const void* bytes, Index count, std::uint32_t earlier = 0);

} // namespace vkern
