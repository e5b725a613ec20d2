// Codes tokens, residuals and raw bits in one lane's stream. The encoder must be given everything
// in the reverse of the order in which it is decoded.
//
// Two states take turns, so that a table lookup need not wait for the one before it.
#pragma once

#include "pyramid/entropy/AnsTables.h"
#include "pyramid/entropy/BitStream.h"
#include "simd/LookupTable.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

/// This many narrow residuals fit between two flushes or refills.
inline constexpr int kResidualsPerWindow = kWindowBits / 28;

/// This many fit between two drains, and between two fetches.
inline constexpr int kResidualsPerDrain = 8;
inline constexpr int kResidualsPerFetch = 16;

/// Maps the residuals 0, 1, -1, 2 and so on to 1, 2, 3, 4 and so on.
template <class Int>
VKERN_INLINE std::make_unsigned_t<Int> folded(Int residual)
{
  return larger<Int>(2 * residual, 1 - 2 * residual);
}

template <class Bits>
VKERN_INLINE std::make_signed_t<Bits> unfolded(Bits bits)
{
  return static_cast<std::make_signed_t<Bits>>(bits & 1 ? -(bits >> 1) : bits >> 1);
}

class AnsEncoder
{
public:
  using Table = EncodingTables::Table;

  VKERN_INLINE explicit AnsEncoder(std::uint8_t* stream)
    : writer_(stream)
  {
  }

  static VKERN_INLINE const Table& tableAt(int number)
  {
    return table<EncodingTables>().tables[number];
  }

  VKERN_INLINE void putToken(int number, int token)
  {
    push(tableAt(number), token, 0, 0);
    flush();
  }

  VKERN_INLINE void putRaw(std::uint64_t bits, int count) { writer_.putLong(bits, count); }

  /// Writes a small number in the Elias gamma code of one more than it.
  VKERN_INLINE void putSmall(int number) { putRaw(number + 1, 2 * highestOne(number + 1U) + 1); }

  /// Writes a residual whose lowest `shift` bits are stored raw. flush() must follow in time.
  template <class Int>
  VKERN_INLINE void putResidual(const Table& table, int shift, Int residual)
  {
    const auto bits = folded(residual);
    const int raw = larger(shift, highestOne(bits) - 1);
    const int token = 2 * (raw - shift) + static_cast<int>(bits >> raw);
    if constexpr (sizeof(Int) == 8)
    {
      putRaw(bits, raw);
      push(table, token, 0, 0);
    }
    else
    {
      push(table, token, bits, raw);
    }
  }

  VKERN_INLINE void flushWindow() { writer_.flush(); }
  VKERN_INLINE void drain() { writer_.drain(); }

  VKERN_INLINE void flush()
  {
    flushWindow();
    drain();
  }

  /// Returns the length of the stream in bytes.
  VKERN_INLINE int finish()
  {
    putRaw((waiting_ - kStates) << kStateBits | (state_ - kStates), 2 * kStateBits);
    return writer_.finish();
  }

private:
  VKERN_INLINE void push(const Table& table, int token, std::uint32_t rawBits, int rawCount)
  {
    const EncodingTables::Token entry = table.tokens[token];
    const int count = static_cast<int>(state_ + entry.bitCount) >> 16;
    writer_.put(rawBits, rawCount);
    writer_.put(state_, count);
    const std::uint32_t next = table.states[entry.start + static_cast<int>(state_ >> count)];
    state_ = waiting_;
    waiting_ = next;
  }

  BitWriter writer_;
  std::uint32_t state_ = kStates;
  std::uint32_t waiting_ = kStates;
};

/// Any bytes decode to some tokens, without a read outside the chunk.
class AnsDecoder
{
public:
  using Table = std::uint32_t[kStates];

  VKERN_INLINE AnsDecoder(const std::uint8_t* chunk, int end)
    : reader_(chunk, end)
  {
    refill();
    state_ = reader_.take(kStateBits, 1);
    waiting_ = reader_.take(kStateBits, 1);
  }

  static VKERN_INLINE const Table& tableAt(int number)
  {
    return table<DecodingTables>().entries[number];
  }

  VKERN_INLINE int takeToken(int number)
  {
    refill();
    return static_cast<int>(pop(tableAt(number)) >> 16 & 0x7f);
  }

  VKERN_INLINE std::uint64_t takeRaw(int count, std::uint64_t leading = 0)
  {
    while (count > 0)
    {
      const int part = (count - 1) % kRawPartBits + 1;
      refill();
      leading = leading << part | reader_.take(part);
      count -= part;
    }
    return leading;
  }

  VKERN_INLINE int takeSmall()
  {
    constexpr int kMostZeros = 6;
    refill();
    int zeros = 0;
    while (zeros < kMostZeros && reader_.take(1) == 0)
    {
      ++zeros;
    }
    return static_cast<int>(reader_.take(zeros, 1)) - 1;
  }

  /// refill() must come before this in time.
  template <class Int>
  VKERN_INLINE Int takeResidual(const Table& table, int shift)
  {
    const std::uint32_t entry = pop(table);
    const int raw = static_cast<int>(entry >> 8 & 0xff) + shift;
    const std::uint32_t leading = entry >> 16 & 0x7f;
    if constexpr (sizeof(Int) == 8)
    {
      return unfolded(takeRaw(raw, leading));
    }
    else
    {
      return unfolded(reader_.take(raw, leading));
    }
  }

  VKERN_INLINE void fetch() { reader_.fetch(); }
  VKERN_INLINE void refillFetched() { reader_.refill(); }

  VKERN_INLINE void refill()
  {
    fetch();
    refillFetched();
  }

  /// Returns whether all is read of a stream that starts at byte `start` of the chunk.
  VKERN_INLINE bool endsAt(int start) const
  {
    return reader_.position() == 8 * start && state_ == kStates && waiting_ == kStates;
  }

private:
  VKERN_INLINE std::uint32_t pop(const Table& table)
  {
    const std::uint32_t entry = table[std::size_t{ state_ } - kStates];
    state_ = waiting_;
    waiting_ = reader_.take(static_cast<int>(entry & 31), entry >> 23);
    return entry;
  }

  BitReader reader_;
  std::uint32_t state_;
  std::uint32_t waiting_;
};

} // namespace pyramid

VKERN_TARGET_END
