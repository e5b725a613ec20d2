// Moves a warp's 32 slots to and from a fixed-rate stream. At any rate, 32 blocks take a whole
// number of words, so no two warps share a word. Writing therefore needs no atomics, and the stream
// need not be cleared first.
#pragma once

#include "zfp/block/Slot.h"

VKERN_TARGET_BEGIN

inline constexpr int kWarpSize = 32;

template <int Count>
struct alignas(Count * sizeof(Word)) Words
{
  Word words[Count];
};

/// Divides by multiplying with the reciprocal. The dividend times the divisor must fit in T.
template <class T>
class SmallDivisor
{
public:
  explicit SmallDivisor(T divisor)
    : inverse_(~T{ 0 } / std::max<T>(divisor, 1))
  {
  }

  VKERN_INLINE T divide(T value) const
  {
    return sizeof(T) == 4 ? __umulhi(value + 1, inverse_) : __umul64hi(value + 1, inverse_);
  }

private:
  T inverse_;
};

/// Describes how blocks of equal length lie in a stream.
struct StreamLayout
{
  StreamLayout(const void* stream, int bits)
    : blockBits(bits)
    , wordsPerAccess(widestAccess(8 * reinterpret_cast<std::uintptr_t>(stream) | bits))
    , byBlockBits(bits)
  {
  }

  static int widestAccess(std::uint64_t bitAlignment)
  {
    return bitAlignment % 128 == 0 ? 4 : bitAlignment % 32 == 0 ? 1 : 0;
  }

  int blockBits;
  int wordsPerAccess; // zero where blocks do not start on words
  SmallDivisor<unsigned> byBlockBits;
};

template <int Count>
VKERN_INLINE void storeWords(const Word* inSlot, Word* inStream)
{
  Words<Count> words;
  VKERN_UNROLL
  for (int i = 0; i < Count; ++i)
  {
    words.words[i] = inSlot[i * kSlotPitch];
  }
  *reinterpret_cast<Words<Count>*>(inStream) = words;
}

template <int Count>
VKERN_INLINE void loadWords(const Word* inStream, Word* inSlot)
{
  const auto words = *reinterpret_cast<const Words<Count>*>(inStream);
  VKERN_UNROLL
  for (int i = 0; i < Count; ++i)
  {
    inSlot[i * kSlotPitch] = words.words[i];
  }
}

template <int Count>
VKERN_INLINE void storeAligned(
  const Word* slots, int count, const StreamLayout& layout, Word* stream)
{
  constexpr int kStep = Count * kBitsIn<Word>;
  if (layout.blockBits == kStep)
  {
    if (threadIdx.x < count)
    {
      storeWords<Count>(slots + threadIdx.x, stream + threadIdx.x * Count);
    }
    return;
  }
  VKERN_ROLLED
  for (unsigned bit = threadIdx.x * kStep; bit < count * layout.blockBits; bit += kWarpSize * kStep)
  {
    const unsigned block = layout.byBlockBits.divide(bit);
    const unsigned word = (bit - block * layout.blockBits) / kBitsIn<Word>;
    storeWords<Count>(slots + block + word * kSlotPitch, stream + bit / kBitsIn<Word>);
  }
}

VKERN_INLINE void storeUnaligned(Word* slots, int count, const StreamLayout& layout, Word* stream)
{
  const int bits = count * layout.blockBits;
  VKERN_ROLLED
  for (int bit = threadIdx.x * kBitsIn<Word>; bit < bits; bit += kWarpSize * kBitsIn<Word>)
  {
    int block = layout.byBlockBits.divide(bit);
    int offset = bit - block * layout.blockBits;
    const unsigned wanted = bits - bit < kBitsIn<Word> ? bits - bit : kBitsIn<Word>;
    Word word = 0;
    for (unsigned filled = 0; filled < wanted; ++block, offset = 0)
    {
      const SlotCursor cursor(slots + block, offset);
      const unsigned left = layout.blockBits - offset;
      word |= (cursor.peek<Word>() & (left < kBitsIn<Word> ? lowMask<Word>(left) : ~0U)) << filled;
      filled += left;
    }
    stream[bit / kBitsIn<Word>] = word;
  }
}

/// Writes the warp's first `count` slots to `stream`, coalesced. The whole warp must call this.
VKERN_INLINE void storeSlots(Word* slots, int count, const StreamLayout& layout, Word* stream)
{
  __syncwarp();
  if (layout.wordsPerAccess == 4)
  {
    storeAligned<4>(slots, count, layout, stream);
  }
  else if (layout.wordsPerAccess > 0)
  {
    storeAligned<1>(slots, count, layout, stream);
  }
  else
  {
    storeUnaligned(slots, count, layout, stream);
  }
  __syncwarp();
}

/// Pads a stream of `bits` bits to a whole 64-bit word, by adding a zero Word if one is needed.
VKERN_INLINE void endOnStreamWord(Word* stream, Index bits)
{
  if (const Index words = ceilDiv(bits, kBitsIn<Word>); words % 2 == 1)
  {
    stream[words] = 0;
  }
}

template <int Count>
VKERN_INLINE void loadAligned(const Word* block, int blockBits, Word* slot)
{
  const int words = static_cast<unsigned>(blockBits) / kBitsIn<Word>;
  if (words == Count)
  {
    loadWords<Count>(block, slot);
    return;
  }
  // Four loads are issued at a time, so that their memory latencies overlap.
  VKERN_ROLLED
  for (int first = 0; first < words; first += 4 * Count)
  {
    VKERN_UNROLL
    for (int word = first; word < first + 4 * Count; word += Count)
    {
      if (word < words)
      {
        loadWords<Count>(block + word, slot + word * kSlotPitch);
      }
    }
  }
}

/// Copies the calling thread's block, which starts at bit `bit` of the stream, into its slot.
VKERN_INLINE void loadSlot(const Word* stream, unsigned bit, const StreamLayout& layout, Word* slot)
{
  if (layout.wordsPerAccess == 4)
  {
    loadAligned<4>(stream + bit / kBitsIn<Word>, layout.blockBits, slot);
  }
  else if (layout.wordsPerAccess > 0)
  {
    loadAligned<1>(stream + bit / kBitsIn<Word>, layout.blockBits, slot);
  }
  else
  {
    fillSlot(slot, stream, bit, layout.blockBits);
  }
}

VKERN_TARGET_END
