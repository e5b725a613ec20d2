// Writes and reads ZFP's run-length code many bits at a time. The code writes every one bit twice.
#pragma once

#include "simd/Bits.h"
#include "simd/LookupTable.h"

// AMD's Zen 1 and 2 have AVX2, but take hundreds of cycles for pdep and pext.
#if !defined(__CUDACC__) && HWY_TARGET == HWY_AVX3
#define VKERN_FAST_PDEP 1
#else
#define VKERN_FAST_PDEP 0
#endif

VKERN_TARGET_BEGIN

/// Replaces each byte by a string of bits from a table, on targets without a fast instruction for
/// the whole word. Each one bit of the byte changes the string's length by `Growth`.
template <int Growth>
struct alignas(16) ByteReplacer
{
  VKERN_HOST_DEVICE constexpr ByteReplacer()
  {
    for (unsigned byte = 0; byte < 256; ++byte)
    {
      std::uint32_t string = 0;
      int length = 0;
      for (int bit = 0; bit < 8; ++bit)
      {
        const int isOne = byte >> bit & 1;
        string |= (Growth > 0 ? 3 : 1) * isOne << length;
        length += 1 + Growth * isOne;
      }
      entries[byte] = string << 16 | length;
    }
  }

  template <int Count>
  VKERN_INLINE Word replace(Word bits) const
  {
    Word result = 0;
    VKERN_UNROLL
    for (int index = (Count + 7) / 8 - 1; index >= 0; --index)
    {
      const std::uint32_t entry = entries[byteOf(bits, index)];
      result = funnelLeft(0, result, entry) + (entry >> 16);
    }
    return result;
  }

  std::uint32_t entries[256] = {};
};

using DoublingTable = ByteReplacer<1>;
using UndoublingTable = ByteReplacer<-1>;

/// doubleOnes() takes at most this many bits at once.
inline constexpr int kDoublingBits = kBitsIn<Word> / 2;

/// Writes each 0 as 0 and each 1 as 11, starting at the lowest bit. `bits` must have at most
/// `Count` bits.
template <int Count>
VKERN_INLINE Word doubleOnes(Word bits)
{
#if VKERN_FAST_PDEP
  const Word spread = _pdep_u64(bits, kEvenBits<Word>);
  return _pext_u64(spread * 3, kEvenBits<Word> | spread << 1);
#else
  return table<DoublingTable>().replace<Count>(bits);
#endif
}

/// Splits each run of ones into pairs, starting at its lowest bit, and returns the first bit of
/// every pair.
VKERN_INLINE Word firstsOfPairs(Word code)
{
  // The carry of the sum clears exactly the runs that start on an even bit.
  const Word evenStarts = code & ~(code << 1) & kEvenBits<Word>;
  return code & ((code + evenStarts) ^ kEvenBits<Word>);
}

/// Undoes doubleOnes(). `firsts` is firstsOfPairs() of the doubled code, and must have at most
/// `Count` bits.
template <int Count>
VKERN_INLINE Word undoubleOnes(Word firsts)
{
#if VKERN_FAST_PDEP
  return _pext_u64(firsts, ~(firsts << 1));
#else
  return table<UndoublingTable>().replace<Count>(firsts);
#endif
}

VKERN_TARGET_END
