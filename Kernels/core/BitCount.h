// Counts and visits the set bits of a word, in host or device code.
#pragma once

#include "core/Portable.h"

#include <cstdint>

namespace vkern
{

VKERN_HOST_DEVICE inline int countBits(std::uint64_t bits)
{
#if defined(__CUDA_ARCH__)
  return __popcll(bits);
#elif defined(__x86_64__) && !defined(__POPCNT__)
  // The builtin would be a call. GCC turns this into the instruction where the target has it.
  bits -= bits >> 1 & 0x5555555555555555;
  bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
  return static_cast<int>(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
#else
  return __builtin_popcountll(bits);
#endif
}

VKERN_HOST_DEVICE inline int countBitsBelow(std::uint64_t bits, int bit)
{
  return countBits(bits & ((std::uint64_t{ 1 } << bit) - 1));
}

/// Calls `visit` with the number of each set bit, from the lowest.
template <class Visit>
VKERN_HOST_DEVICE void forEachBit(std::uint64_t bits, Visit visit)
{
  for (; bits != 0; bits &= bits - 1)
  {
#ifdef __CUDA_ARCH__
    visit(__ffsll(static_cast<long long>(bits)) - 1);
#else
    visit(__builtin_ctzll(bits));
#endif
  }
}

} // namespace vkern
