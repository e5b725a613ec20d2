#include "zfp/storage/RecordList.h"

#include "zfp/block/BitCopy.h"

namespace vkern::zfp
{

void RecordList::reserve(Index records, Index bits)
{
  starts_.reserve(records + 1);
  words_.reserve(bytesWithSpare(bits) / sizeof(StreamWord));
}

void RecordList::fill(const StreamWord* from, Index firstBit, Index count)
{
  fillWithZeros(count);
  appendBits(words_.data(), filled_ - count, from, firstBit, count);
}

void RecordList::fillWithZeros(Index count)
{
  filled_ += count;
  words_.resize(bytesWithSpare(filled_) / sizeof(StreamWord));
}

void RecordList::append(const RecordList& other, Index first, Index records)
{
  for (Index record = first; record < first + records; ++record)
  {
    announce(other.bitsOf(record));
  }
  fill(other.words(), other.starts_[first], bits() - filled_);
}

void RecordList::appendZeros(Index records, Index bitsEach)
{
  for (Index record = 0; record < records; ++record)
  {
    announce(bitsEach);
  }
  fillWithZeros(records * bitsEach);
}

} // namespace vkern::zfp
