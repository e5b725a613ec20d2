// Reads and copies runs of bits that start anywhere in a stream on the host.
#pragma once

#include "zfp/block/Format.h"

namespace vkern::zfp
{

/// Appends `count` bits of `from`, starting at bit `first`, to the `length` bits that `to` holds,
/// and pads the last word with zeros. Both buffers need a spare word after their last one.
void appendBits(StreamWord* to, Index length, const StreamWord* from, Index first, Index count);

/// Returns the bytes needed for `bits` bits in whole words, plus the spare word.
inline Index bytesWithSpare(Index bits)
{
  return (ceilDiv(bits, kStreamWordBits) + 1) * Index{ sizeof(StreamWord) };
}

/// Returns the 64 bits that start at bit `first`.
inline StreamWord peekBits(const StreamWord* words, Index first)
{
  words += static_cast<std::uint64_t>(first) / kStreamWordBits;
  const auto shift = static_cast<std::uint64_t>(first) % kStreamWordBits;
  return words[0] >> shift | words[1] << 1 << (kStreamWordBits - 1 - shift);
}

} // namespace vkern::zfp
