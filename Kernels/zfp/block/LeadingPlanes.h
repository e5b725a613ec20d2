// Codes a block's leading planes, which are the first bit planes in which only coefficient 0 (the
// mean) has one bits. Their code has a closed form: a 0 for each empty plane, then a single 1, then
// the mean's bit and a 0 for each remaining plane. Coding them at once is cheaper than coding them
// one by one, and it brings neighbouring blocks into step for the planes that follow.
#pragma once

#include "simd/Bits.h"

VKERN_TARGET_BEGIN

/// The code of this many leading planes always fits in 32 bits.
inline constexpr std::uint32_t kMaxLeadingPlanes = 15;

/// Describes the leading planes of one block per lane. U must have 32-bit lanes.
template <class U>
struct LeadingPlanes
{
  U planes; // how many there are
  U active; // 1 if the mean has had a one bit
  U length; // of the code, in bits
  U bits;   // the code after encoding, or the mean's top bits after decoding
};

/// Moves bit i to bit 2 i. `bits` must have at most 16 bits.
template <class U>
VKERN_INLINE U spreadBits(U bits)
{
  bits = (bits | bits << 8) & 0x00ff00ff;
  bits = (bits | bits << 4) & 0x0f0f0f0f;
  bits = (bits | bits << 2) & 0x33333333;
  return (bits | bits << 1) & 0x55555555;
}

/// Moves bit 2 i to bit i, and drops the odd bits.
template <class U>
VKERN_INLINE U packEvenBits(U bits)
{
  bits &= 0x55555555;
  bits = (bits | bits >> 1) & 0x33333333;
  bits = (bits | bits >> 2) & 0x0f0f0f0f;
  bits = (bits | bits >> 4) & 0x00ff00ff;
  return (bits | bits >> 8) & 0xffff;
}

/// Encodes the leading planes of a block that has `planes` planes in all. `mean` holds the top 32
/// bits of the mean, and `others` the top 32 bits of the bitwise OR of the other coefficients.
template <class U>
VKERN_INLINE LeadingPlanes<U> encodeLeadingPlanes(U planes, U mean, U others)
{
  const U one = splat<U>(1U);
  const U leading =
    countTrailingZeros(reverseBits(others) | one << smaller(planes, splat<U>(kMaxLeadingPlanes)));
  const U meanBits = reverseBits(mean) & ((one << leading) - 1);
  const U empty = countTrailingZeros(meanBits | one << leading);
  const U active = smaller(meanBits, one);
  return { leading, active, 2 * leading - empty + active,
    (spreadBits(meanBits >> empty) << 1 | active) << empty };
}

/// Decodes the leading planes of a block that has `planes` planes in all. `code` holds the 32 bits
/// that follow the block's header.
template <class U>
VKERN_INLINE LeadingPlanes<U> decodeLeadingPlanes(U planes, U code)
{
  const U one = splat<U>(1U);
  const U longest = smaller(planes, splat<U>(kMaxLeadingPlanes));
  const U empty = countTrailingZeros(code | one << longest);
  // Each pair is the mean's bit and a 0. In the first pair, the mean's bit must be 1.
  const U pairs = code >> empty >> 1;
  const U breaks = (pairs ^ 1) & (~kEvenBits<std::uint32_t> | 1);
  const U filled = countTrailingZeros(breaks | one << 2 * (longest - empty)) >> 1;
  const U active = smaller(filled, one);
  const U meanBits = (packEvenBits(pairs) & ((one << filled) - 1)) << empty;
  return { empty + filled, active, empty + active + 2 * filled, reverseBits(meanBits) };
}

VKERN_TARGET_END
