// Goes through the directory of some Records on the host, block by block.
#pragma once

#include "zfp/Codec.h"

namespace vkern::zfp
{

/// For records that lie in order. Does nothing where there is no directory.
class RecordWriter
{
public:
  explicit RecordWriter(const Records& records)
    : records_(records)
  {
  }

  std::uint64_t end() const { return end_; }

  void add(unsigned length)
  {
    if (records_.starts)
    {
      if (block_ % kGroupBlocks == 0)
      {
        records_.starts[block_ / kGroupBlocks] = end_;
      }
      records_.lengths[block_++] = length;
    }
    end_ += length;
  }

  void finish() const
  {
    if (records_.starts)
    {
      records_.starts[ceilDiv(block_, kGroupBlocks)] = end_;
    }
  }

private:
  Records records_;
  std::uint64_t block_ = 0;
  std::uint64_t end_ = 0;
};

struct Extent
{
  std::uint64_t start;
  int length;
};

class RecordReader
{
public:
  /// Without a directory, every record has `fixedLength`.
  RecordReader(const Records& records, int fixedLength)
    : records_(records)
    , length_(fixedLength)
  {
  }

  Extent next()
  {
    if (records_.lengths)
    {
      end_ = block_ % kGroupBlocks == 0 ? records_.starts[block_ / kGroupBlocks] : end_;
      length_ = records_.lengths[block_++];
    }
    end_ += length_;
    return { end_ - length_, length_ };
  }

private:
  Records records_;
  int length_;
  std::uint64_t block_ = 0;
  std::uint64_t end_ = 0;
};

} // namespace vkern::zfp
