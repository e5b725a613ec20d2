// A slot is the private memory that holds one block's bits while it is coded. It has spare words
// past the block's budget, so that the coders test the budget once per plane and not once per bit.
#pragma once

#include "simd/Bits.h"

VKERN_TARGET_BEGIN

/// Consecutive words of a slot lie this many words apart. A warp's slots are interleaved with an
/// odd pitch, so that the shared-memory bank changes both from slot to slot and along one slot.
inline constexpr int kSlotPitch = kTarget == Target::Gpu ? 33 : 1;

VKERN_HOST_DEVICE constexpr int wordsFor(int bits)
{
  return static_cast<unsigned>(bits + kBitsIn<Word> - 1) / kBitsIn<Word>;
}

/// Returns a slot's size in words. It covers the budget, a last plane that starts just inside the
/// budget, and the words that SlotCursor touches ahead of its position.
VKERN_HOST_DEVICE constexpr int slotWords(int budget, int valuesPerBlock)
{
  return wordsFor(budget) + (2 * valuesPerBlock + 2) / kBitsIn<Word> + 3;
}

/// Reads and writes bits at a moving position in a slot.
class SlotCursor
{
public:
  SlotCursor() = default;
  VKERN_INLINE SlotCursor(Word* slot, int position)
    : slot_(slot)
    , position_(position)
  {
  }

  VKERN_INLINE int position() const { return static_cast<int>(position_); }
  VKERN_INLINE void skip(int count) { position_ += count; }

  /// Returns as many of the next bits as fit in Bits, without advancing.
  template <class Bits>
  VKERN_INLINE Bits peek() const
  {
    const Word* word = current();
    const Word low = funnelRight(word[0], word[kSlotPitch], position_);
    if constexpr (sizeof(Bits) > sizeof(Word))
    {
      const Word high = funnelRight(word[kSlotPitch], word[2 * kSlotPitch], position_);
      return Bits{ high } << kBitsIn<Word> | low;
    }
    return static_cast<Bits>(low);
  }

  /// Appends the lowest `count` bits of `bits`, whose other bits must be zero. The current word
  /// must also be zero from the cursor upwards.
  template <class Bits>
  VKERN_INLINE void put(Bits bits, int count)
  {
    Word* word = current();
    const auto low = static_cast<Word>(bits);
    word[0] |= funnelLeft(0, low, position_);
    if constexpr (sizeof(Bits) > sizeof(Word))
    {
      const auto high = static_cast<Word>(bits >> kBitsIn<Word>);
      word[kSlotPitch] = funnelLeft(low, high, position_);
      word[2 * kSlotPitch] = funnelLeft(high, 0, position_);
    }
    else
    {
      word[kSlotPitch] = funnelLeft(low, 0, position_);
    }
    position_ += count;
  }

  VKERN_INLINE void padWithZeros(int budget)
  {
    VKERN_ROLLED
    for (int word = position_ / kBitsIn<Word> + 1; word < wordsFor(budget); ++word)
    {
      slot_[word * kSlotPitch] = 0;
    }
  }

private:
  VKERN_INLINE Word* current() const
  {
    const unsigned bytes = position_ / kBitsIn<Word> * (kSlotPitch * unsigned{ sizeof(Word) });
    return reinterpret_cast<Word*>(reinterpret_cast<char*>(slot_) + bytes);
  }

  Word* slot_;
  unsigned position_;
};

/// Copies `count` bits of `stream`, starting at bit `first`, into a slot, and pads the last word
/// with zeros. Reads only the stream words that hold those bits.
VKERN_INLINE void fillSlot(
  Word* slot, const Word* __restrict__ stream, std::uint64_t first, int count)
{
  const Word* word = stream + first / kBitsIn<Word>;
  const int shift = static_cast<int>(first % kBitsIn<Word>);
  const int lastWord = static_cast<unsigned>(shift + count - 1) / kBitsIn<Word>;
  Word low = word[0];
  VKERN_UNROLL_ON_GPU(4)
  for (int i = 0; i < lastWord; ++i)
  {
    const Word high = word[i + 1];
    slot[i * kSlotPitch] = funnelRight(low, high, shift);
    low = high;
  }
  slot[lastWord * kSlotPitch] = low >> shift;
  slot[static_cast<unsigned>(count) / kBitsIn<Word> * kSlotPitch] &=
    lowMask<Word>(count & (kBitsIn<Word> - 1));
}

/// Zeroes the spare words after a block of `count` bits, as the decoder requires.
template <int Values>
VKERN_INLINE void clearSpareWords(Word* slot, int count)
{
  constexpr int kSpareWords = slotWords(0, Values);
  VKERN_UNROLL
  for (int spare = 0; spare < kSpareWords; ++spare)
  {
    slot[(wordsFor(count) + spare) * kSlotPitch] = 0;
  }
}

VKERN_TARGET_END
