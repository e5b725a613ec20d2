#include "zfp/block/BitCopy.h"

#include <algorithm>
#include <cstring>

namespace vkern::zfp
{
namespace
{

StreamWord lowBits(StreamWord word, std::uint64_t count)
{
  return count < kStreamWordBits ? word & ~(~StreamWord{ 0 } << count) : word;
}

} // namespace

void appendBits(StreamWord* to, Index length, const StreamWord* from, Index first, Index count)
{
  to += length / kStreamWordBits;
  if (const Index used = length % kStreamWordBits; used > 0 && count > 0)
  {
    const Index head = std::min(count, kStreamWordBits - used);
    *to++ |= lowBits(peekBits(from, first), head) << used;
    first += head;
    count -= head;
  }
  if (count == 0)
  {
    return;
  }
  from += first / kStreamWordBits;
  const Index shift = first % kStreamWordBits;
  const Index words = ceilDiv(count, kStreamWordBits);
  if (shift % 8 == 0)
  {
    std::memcpy(to, reinterpret_cast<const char*>(from) + shift / 8, words * sizeof(StreamWord));
  }
  for (Index word = 0; shift % 8 != 0 && word < words; ++word)
  {
    to[word] = peekBits(from + word, shift);
  }
  to[words - 1] = lowBits(to[words - 1], count - (words - 1) * kStreamWordBits);
}

} // namespace vkern::zfp
