// The lead of a block is its first planes, in which only coefficient 0 (the mean) has bits. Their
// code has a closed form: a 0 for each empty plane, then one 1, then for each later plane the
// mean's bit and a 0. Coding them at once is cheaper than plane by plane, and it puts neighbouring
// blocks in step for the planes that follow.
#pragma once

#include "zfp/block/Bits.h"

VKERN_TARGET_BEGIN

/// The longest lead whose code always fits 32 bits.
inline constexpr std::uint32_t kMostLeadingPlanes = 15;

/// For lanes U of 32 bits.
template <class U>
struct LeadingPlanes
{
  U planes;
  U active; // 1 if the mean has had a one bit
  U length; // of the code
  U bits;   // the code after encodeLeadingPlanes(), and the top of the mean after
            // decodeLeadingPlanes()
};

/// Moves bit i to bit 2 i, for 16 bits.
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

/// Takes the block's number of planes, and the top 32 bits of the mean and of the other
/// coefficients or-ed together.
template <class U>
VKERN_INLINE LeadingPlanes<U> encodeLeadingPlanes(U planes, U mean, U others)
{
  const U one = splat<U>(1U);
  const U leading =
    countTrailingZeros(reverseBits(others) | one << smaller(planes, splat<U>(kMostLeadingPlanes)));
  const U meanBits = reverseBits(mean) & ((one << leading) - 1);
  const U empty = countTrailingZeros(meanBits | one << leading);
  const U active = smaller(meanBits, one);
  return { leading, active, 2 * leading - empty + active,
    (spreadBits(meanBits >> empty) << 1 | active) << empty };
}

/// Takes the block's number of planes, and the next 32 bits of its code.
template <class U>
VKERN_INLINE LeadingPlanes<U> decodeLeadingPlanes(U planes, U code)
{
  const U one = splat<U>(1U);
  const U longest = smaller(planes, splat<U>(kMostLeadingPlanes));
  const U empty = countTrailingZeros(code | one << longest);
  // Pairs of the mean's bit and a 0, of which the first must be 1, 0.
  const U pairs = code >> empty >> 1;
  const U breaks = (pairs ^ 1) & (~kEvenBits<std::uint32_t> | 1);
  const U filled = countTrailingZeros(breaks | one << 2 * (longest - empty)) >> 1;
  const U active = smaller(filled, one);
  const U meanBits = (packEvenBits(pairs) & ((one << filled) - 1)) << empty;
  return { empty + filled, active, empty + active + 2 * filled, reverseBits(meanBits) };
}

VKERN_TARGET_END
