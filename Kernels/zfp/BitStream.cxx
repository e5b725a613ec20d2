#include "zfp/BitStream.h"

#include "runtime/View.h"

namespace vkern::zfp
{

BitStream::BitStream(Index bits)
  : wordCount_(ceilDiv(bits, kStreamWordBits))
  , memory_(allocate(bytes()))
{
}

void BitStream::write(Index first, const StreamWord* piece, Index count)
{
  const Index firstWord = first / kStreamWordBits;
  const Index shift = first % kStreamWordBits;
  const Index wholeEnd = (shift + count) / kStreamWordBits;
  StreamWord* to = static_cast<StreamWord*>(memory_.get()) + firstWord;
  const auto shifted = [&](Index word)
  {
    const StreamWord own = word * kStreamWordBits < count ? piece[word] << shift : 0;
    return word > 0 && shift > 0 ? own | piece[word - 1] >> (kStreamWordBits - shift) : own;
  };

  if (shift == 0)
  {
    copyBytes(to, piece, wholeEnd * Index{ sizeof(StreamWord) });
  }
  for (Index word = 1; shift > 0 && word < wholeEnd; ++word)
  {
    to[word] = piece[word] << shift | piece[word - 1] >> (kStreamWordBits - shift);
  }

  const std::scoped_lock lock(mutex_);
  if (shift > 0)
  {
    to[0] = sharedWords_[firstWord] |= shifted(0);
  }
  if ((shift + count) % kStreamWordBits > 0)
  {
    to[wholeEnd] = sharedWords_[firstWord + wholeEnd] |= shifted(wholeEnd);
  }
}

} // namespace vkern::zfp
