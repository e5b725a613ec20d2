// Bit tricks, each by the target's best means.
#pragma once

#include "simd/Lanes.h"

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
VKERN_INLINE int bitWidth(std::uint32_t bits)
{
  return 32 - __clz(bits);
}

/// The place of the lowest one bit, for `bits` other than zero.
template <class T>
VKERN_INLINE int lowestOne(T bits)
{
  return (sizeof(T) == 4 ? __ffs(bits) : __ffsll(bits)) - 1;
}

/// The same for lanes of 32 bits.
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

VKERN_INLINE int bitWidth(std::uint32_t bits)
{
  return 63 - __builtin_clzll(2ULL * bits + 1);
}

template <class T>
VKERN_INLINE int lowestOne(T bits)
{
  return __builtin_ctzll(bits);
}

/// In lanes of 32 bits: the lowest one bit is exact as a float, whose exponent then tells its
/// place.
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
