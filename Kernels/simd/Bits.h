// Provides bit operations, each with the best instructions that the target has.
#pragma once

#include "simd/Lanes.h"

VKERN_TARGET_BEGIN

/// A Word is the widest integer that the target handles in one instruction.
using Word = std::conditional_t<kTarget == Target::Gpu, std::uint32_t, std::uint64_t>;

template <class T>
inline constexpr int kBitsIn = 8 * sizeof(T);

template <class T>
inline constexpr T kEvenBits = ~T{ 0 } / 3;

/// Returns a mask of the lowest `count` bits. `count` must be less than the width of T.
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

/// Returns the number of bits up to and including the highest one bit.
VKERN_INLINE int bitWidth(std::uint32_t bits)
{
  return 32 - __clz(bits);
}

/// Returns the index of the lowest one bit. `bits` must not be zero.
template <class T>
VKERN_INLINE int lowestOne(T bits)
{
  return (sizeof(T) == 4 ? __ffs(bits) : __ffsll(bits)) - 1;
}

/// Returns the index of the highest one bit. `bits` must not be zero.
template <class T>
VKERN_INLINE int highestOne(T bits)
{
  return sizeof(T) == 8 ? 63 - __clzll(bits) : 31 - __clz(bits);
}

/// Does what lowestOne() does, for 32-bit lanes.
VKERN_INLINE std::uint32_t countTrailingZeros(std::uint32_t bits)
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

/// Shifts the pair (low, high) left by `shift` modulo the word's width, and returns the upper word.
VKERN_INLINE Word funnelLeft(Word low, Word high, unsigned shift)
{
  return __funnelshift_l(low, high, shift);
}

/// Shifts the pair (low, high) right by `shift` modulo the word's width, and returns the lower
/// word.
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

VKERN_INLINE int bitWidth(std::uint32_t bits)
{
  return 63 - __builtin_clzll(2ULL * bits + 1);
}

template <class T>
VKERN_INLINE int lowestOne(T bits)
{
  return __builtin_ctzll(bits);
}

template <class T>
VKERN_INLINE int highestOne(T bits)
{
  return sizeof(T) == 8 ? 63 ^ __builtin_clzll(bits) : 31 ^ __builtin_clz(bits);
}

/// Returns the index of the lowest one bit in each 32-bit lane. That bit converts to a float
/// exactly, and the float's exponent is the index.
template <class U>
VKERN_INLINE U countTrailingZeros(U bits)
{
  constexpr int kCount = sizeof(U) / 4;
  const auto lowest =
    convert<Lanes<float, kCount>>(bitCast<Lanes<std::int32_t, kCount>>(bits & -bits));
  return (bitCast<U>(lowest) >> 23 & 0xff) - 127;
}

template <class U>
VKERN_INLINE U reverseBits(U bits)
{
  VKERN_UNROLL
  for (int distance = 1; distance < 32; distance *= 2)
  {
    const std::uint32_t low = ~0U / ((1U << distance) + 1); // 0x5555.., 0x3333.., 0x0f0f..
    bits = (bits >> distance & low) | (bits & low) << distance;
  }
  return bits;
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

VKERN_TARGET_END
