#pragma once

#include "zfp/block/Format.h"

namespace vkern::zfp
{

/// Writes `count` bits of `from`, from bit `first` on, after the `length` bits that `to` holds,
/// with zeros up to a whole word. Both have a spare word after their last.
void appendBits(StreamWord* to, Index length, const StreamWord* from, Index first, Index count);

/// The memory for that many bits and the spare word.
inline Index bytesWithSpare(Index bits)
{
  return (ceilDiv(bits, kStreamWordBits) + 1) * Index{ sizeof(StreamWord) };
}

/// The 64 bits from `first` on.
inline StreamWord peekBits(const StreamWord* words, Index first)
{
  words += static_cast<std::uint64_t>(first) / kStreamWordBits;
  const auto shift = static_cast<std::uint64_t>(first) % kStreamWordBits;
  return words[0] >> shift | words[1] << 1 << (kStreamWordBits - 1 - shift);
}

} // namespace vkern::zfp
