// Turns one byte of every coefficient into eight bit planes at once, and back.
#pragma once

#include "zfp/block/PlaneCoder.h"

VKERN_TARGET_BEGIN

inline constexpr int kPlanesPerGroup = 8;

#ifdef __CUDACC__

/// This type holds four bytes for each lane of U.
template <class U>
using FourBytes = std::uint32_t;

template <class U>
VKERN_INLINE FourBytes<U> topBytes(U first, U second, U third, U fourth)
{
  constexpr int kDown = kBitsIn<U> - 32;
  return __byte_perm(__byte_perm(first >> kDown, second >> kDown, 0x73),
    __byte_perm(third >> kDown, fourth >> kDown, 0x73), 0x5410);
}

/// Shifts `value` up by a byte, and fills the gap with byte `index` of `bytes`.
template <class U>
VKERN_INLINE U shiftInByte(U value, FourBytes<U> bytes, int index)
{
  return (value << 8 & ~U{ 0xffffffff }) | __byte_perm(value, bytes, 0x2104 + index);
}

/// Returns the bits of `chosen` where `mask` is set, and the bits of `other` elsewhere.
VKERN_INLINE std::uint32_t mergeBits(std::uint32_t mask, std::uint32_t chosen, std::uint32_t other)
{
  // The compiler would make two instructions of this, one for the mask and one for its complement.
  std::uint32_t merged = 0;
  asm("lop3.b32 %0, %1, %2, %3, 0xe4;" : "=r"(merged) : "r"(chosen), "r"(other), "r"(mask));
  return merged;
}

#else

template <class U>
using FourBytes = U;

template <class U>
VKERN_INLINE U mergeBits(std::uint32_t mask, U chosen, U other)
{
  return (chosen & mask) | (other & ~mask);
}

template <class U>
VKERN_INLINE FourBytes<U> topBytes(U first, U second, U third, U fourth)
{
  constexpr int kDown = kBitsIn<decltype(first[0])> - 32;
  return first >> (kDown + 24) | (second >> (kDown + 16) & 0xff00) |
    (third >> (kDown + 8) & 0xff0000) | (fourth >> kDown & 0xff000000);
}

template <class U>
VKERN_INLINE U shiftInByte(U value, FourBytes<U> bytes, int index)
{
  return value << 8 | (bytes >> 8 * index & 0xff);
}

#endif

/// Transposes four 8x8 bit matrices at once. Matrix k consists of byte k of every row.
template <class Row>
VKERN_INLINE void transposeBits(Row (&rows)[8])
{
  VKERN_UNROLL
  for (int stage = 0; stage < 3; ++stage)
  {
    const int distance = 1 << stage;
    const std::uint32_t low = ~0U / ((1U << distance) + 1); // 0x55.., 0x33.., 0x0f..
    VKERN_UNROLL
    for (int pair = 0; pair < 4; ++pair)
    {
      const int first = pair / distance * 2 * distance + pair % distance;
      const Row upper = rows[first];
      const Row lower = rows[first + distance];
      rows[first] = mergeBits(low, upper, lower << distance);
      rows[first + distance] = mergeBits(low, upper >> distance, lower);
    }
  }
}

/// Holds eight bit planes of N coefficients, which have the lane type U. Plane 7 is the most
/// significant.
template <class U, int N>
class PlaneGroup
{
public:
  /// Fills the group from the top byte of each coefficient. `coefficient(i)` returns coefficient i.
  template <class Coefficient>
  VKERN_INLINE void takeTopBytes(Coefficient coefficient)
  {
    VKERN_UNROLL
    for (int half = 0; half < kHalves; ++half)
    {
      VKERN_UNROLL
      for (int row = 0; row < 8; ++row)
      {
        const int first = 32 * half + row;
        rows_[half][row] = topBytes(coefficient(first), coefficient(first + 8),
          N > 16 ? coefficient(first + 16) : U{}, N > 16 ? coefficient(first + 24) : U{});
      }
      transposeBits(rows_[half]);
    }
  }

  /// Shifts the planes into the coefficients from below. The group is not valid afterwards.
  VKERN_INLINE void shiftInto(U (&coefficients)[N])
  {
    VKERN_UNROLL
    for (int half = 0; half < kHalves; ++half)
    {
      transposeBits(rows_[half]);
    }
    VKERN_UNROLL
    for (int i = 0; i < N; ++i)
    {
      coefficients[i] = shiftInByte(coefficients[i], rows_[i / 32][i % 8], i / 8 % 4);
    }
  }

  VKERN_INLINE Plane<N> get(int plane, int lane) const
  {
    const auto low = static_cast<std::uint32_t>(laneOf(rows_[0][plane], lane));
    if constexpr (kHalves == 2)
    {
      return Plane<N>{ laneOf(rows_[1][plane], lane) } << 32 | low;
    }
    return low;
  }

  /// Sets one lane of a plane, which must still be zero.
  VKERN_INLINE void set(int plane, int lane, Plane<N> bits)
  {
    VKERN_UNROLL
    for (int half = 0; half < kHalves; ++half)
    {
      setLane(rows_[half][plane], lane, static_cast<std::uint32_t>(bits >> 32 * half));
    }
  }

  VKERN_INLINE void rotateUp(int planes)
  {
    const PlaneGroup before = *this;
    VKERN_UNROLL
    for (int row = 0; row < 8 * kHalves; ++row)
    {
      rows_[row / 8][(row + planes) % 8] = before.rows_[row / 8][row % 8];
    }
  }

private:
  static constexpr int kHalves = (N + 31) / 32;
  FourBytes<U> rows_[kHalves][8] = {};
};

/// Handles 1D blocks. The bytes of their four coefficients fit in one word, so one multiplication
/// moves a plane in or out.
template <class U>
class PlaneGroup<U, 4>
{
public:
  template <class Coefficient>
  VKERN_INLINE void takeTopBytes(Coefficient coefficient)
  {
    bytes_ = topBytes(coefficient(0), coefficient(1), coefficient(2), coefficient(3));
  }

  VKERN_INLINE void shiftInto(U (&coefficients)[4])
  {
    VKERN_UNROLL
    for (int i = 0; i < 4; ++i)
    {
      coefficients[i] = shiftInByte(coefficients[i], bytes_, i);
    }
  }

  VKERN_INLINE Plane<4> get(int plane, int lane) const
  {
    const auto bytes = static_cast<std::uint32_t>(laneOf(bytes_, lane));
    return (bytes >> plane & kLowBitOfBytes) * 0x10204080 >> 28;
  }

  VKERN_INLINE void set(int plane, int lane, Plane<4> bits)
  {
    setLane(bytes_, lane, laneOf(bytes_, lane) | (bits * 0x00204081 & kLowBitOfBytes) << plane);
  }

private:
  static constexpr std::uint32_t kLowBitOfBytes = 0x01010101;
  FourBytes<U> bytes_ = {};
};

VKERN_TARGET_END
