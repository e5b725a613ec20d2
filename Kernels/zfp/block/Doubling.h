// ZFP's run code in bulk: every one bit written twice, and the way back.
#pragma once

#include "simd/LookupTable.h"
#include "zfp/block/Bits.h"

// AMD's Zen 1 and 2 have AVX2, but take hundreds of cycles for pdep and pext.
#if !defined(__CUDACC__) && HWY_TARGET == HWY_AVX3
#define VKERN_FAST_PDEP 1
#else
#define VKERN_FAST_PDEP 0
#endif

VKERN_TARGET_BEGIN

/// Where the target has no instruction for a whole word, each byte is replaced by a string of bits.
/// Each one bit in it adds `Growth` to the string's length.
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

/// The most bits that doubleOnes() takes at once.
inline constexpr int kDoublingBits = kBitsIn<Word> / 2;

/// Reading from the lowest bit: writes each 0 as 0 and each 1 as 11. `bits` has at most `Count`.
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

/// The first bit of every pair, where each run of ones is read as pairs from its lowest bit.
VKERN_INLINE Word firstsOfPairs(Word code)
{
  // The carry of the sum clears exactly the runs that start on an even bit.
  const Word evenStarts = code & ~(code << 1) & kEvenBits<Word>;
  return code & ((code + evenStarts) ^ kEvenBits<Word>);
}

/// Undoes doubleOnes(), given the firstsOfPairs() of its result, which has at most `Count` bits.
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
