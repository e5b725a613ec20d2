#include "zfp/BitStream.h"

#include <algorithm>

namespace vkern::zfp
{

BitStream::BitStream(Index bits)
  : wordCount_(ceilDiv(bits, kStreamWordBits))
  , memory_(allocateZeroed(bytes()))
{
}

void BitStream::write(Index first, const StreamWord* piece, Index count)
{
  if (count == 0)
  {
    return;
  }
  StreamWord* to = static_cast<StreamWord*>(memory_.get()) + first / kStreamWordBits;
  const Index shift = first % kStreamWordBits;
  const Index last = (shift + count - 1) / kStreamWordBits;
  const auto carryFrom = [&](Index word) { return piece[word] >> 1 >> (kStreamWordBits - 1 - shift); };

  // Only the first and the last word can be shared with another piece.
  __atomic_fetch_or(to, piece[0] << shift, __ATOMIC_RELAXED);
  if (last == 0)
  {
    return;
  }
  if (shift == 0)
  {
    std::copy(piece + 1, piece + last, to + 1);
  }
  else
  {
    for (Index word = 1; word < last; ++word)
    {
      to[word] = piece[word] << shift | carryFrom(word - 1);
    }
  }
  const StreamWord tail = last * kStreamWordBits < count ? piece[last] << shift : 0;
  __atomic_fetch_or(to + last, tail | carryFrom(last - 1), __ATOMIC_RELAXED);
}

} // namespace vkern::zfp
