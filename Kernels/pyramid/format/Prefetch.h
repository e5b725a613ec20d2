#pragma once

#include "simd/Lanes.h"

#ifdef __CUDACC__

VKERN_TARGET_BEGIN

namespace pyramid
{

/// Starts to bring GPU memory into the cache. The address need not be valid.
VKERN_INLINE void prefetch(const void* address)
{
  asm volatile("prefetch.global.L1 [%0];" : : "l"(__cvta_generic_to_global(address)));
}

} // namespace pyramid

VKERN_TARGET_END

#endif
