// Bit tricks on one value, each by the target's best means.
#pragma once

#include "runtime/Lanes.h"

VKERN_TARGET_BEGIN

/// The widest integer that the target handles in one instruction.
using Word = std::conditional_t<kTarget == Target::Gpu, std::uint32_t, std::uint64_t>;

template <class T>
inline constexpr int kBitsIn = 8 * sizeof(T);

template <class T>
inline constexpr T kEvenBits = ~T{ 0 } / 3;

/// The lowest `count` bits set, for a count below the width of T.
template <class T>
VKERN_INLINE T lowMask(int count)
{
  return ~(~T{ 0 } << count);
}

#ifdef __CUDACC__

template <class T>
VKERN_INLINE int countOnes(T bits)
{
  return sizeof(T) == 4 ? __popc(bits) : __popcll(bits);
}

/// The number of bits up to and including the highest one.
template <class T>
VKERN_INLINE int bitWidth(T bits)
{
  return kBitsIn<T> - (sizeof(T) == 4 ? __clz(bits) : __clzll(bits));
}

/// For `bits` other than zero.
VKERN_INLINE int countTrailingZeros(std::uint32_t bits)
{
  return __clz(__brev(bits));
}

VKERN_INLINE std::uint32_t reverseBits(std::uint32_t bits)
{
  return __brev(bits);
}

VKERN_INLINE std::uint32_t byteOf(Word bits, int index)
{
  return __byte_perm(bits, 0, 0x4440 + index);
}

/// The upper word of the pair (low, high) shifted left by `shift` modulo the width of a word.
VKERN_INLINE Word funnelLeft(Word low, Word high, unsigned shift)
{
  return __funnelshift_l(low, high, shift);
}

/// The lower word of the pair (low, high) shifted right, likewise.
VKERN_INLINE Word funnelRight(Word low, Word high, unsigned shift)
{
  return __funnelshift_r(low, high, shift);
}

#else

template <class T>
VKERN_INLINE int countOnes(T bits)
{
  return __builtin_popcountll(bits);
}

template <class T>
VKERN_INLINE int bitWidth(T bits)
{
  const int leadingZeros = bits ? __builtin_clzll(bits) : 64;
  return 64 - leadingZeros;
}

VKERN_INLINE int countTrailingZeros(std::uint32_t bits)
{
  return __builtin_ctz(bits);
}

VKERN_INLINE std::uint32_t reverseBits(std::uint32_t bits)
{
  bits = __builtin_bswap32(bits);
  bits = (bits >> 4 & 0x0f0f0f0f) | (bits & 0x0f0f0f0f) << 4;
  bits = (bits >> 2 & 0x33333333) | (bits & 0x33333333) << 2;
  return (bits >> 1 & 0x55555555) | (bits & 0x55555555) << 1;
}

VKERN_INLINE std::uint32_t byteOf(Word bits, int index)
{
  return bits >> 8 * index & 0xff;
}

VKERN_INLINE Word funnelLeft(Word low, Word high, unsigned shift)
{
  return high << (shift % 64) | low >> 1 >> (~shift % 64);
}

VKERN_INLINE Word funnelRight(Word low, Word high, unsigned shift)
{
  return low >> (shift % 64) | high << 1 << (~shift % 64);
}

#endif

/// Moves bit i to bit 2 i, for 16 bits.
VKERN_INLINE std::uint32_t spreadBits(std::uint32_t bits)
{
  bits = (bits | bits << 8) & 0x00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f;
  bits = (bits | bits << 2) & 0x33333333;
  return (bits | bits << 1) & 0x55555555;
}

/// Moves bit 2 i to bit i, and drops the odd bits.
VKERN_INLINE std::uint32_t packEvenBits(std::uint32_t bits)
{
  bits &= 0x55555555;
  bits = (bits | bits >> 1) & 0x33333333;
  bits = (bits | bits >> 2) & 0x0f0f0f0f;
  bits = (bits | bits >> 4) & 0x00ff00ff;
  return (bits | bits >> 8) & 0xffff;
}

VKERN_TARGET_END
