// Writes and reads the directory of a Records on the host, block by block.
#pragma once

#include "zfp/codec/Codec.h"

#include <cstring>
#include <numeric>
#include <utility>

namespace vkern::zfp
{

/// Writes the directory for records that lie in order. Writes nothing if there is no directory.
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

  /// Adds the first `count` lengths of a vector with 16-bit lanes. The number of lanes must divide
  /// kGroupBlocks, and only the last vector may have unused lanes.
  template <class Lengths>
  void addLanes(const Lengths& lanes, int count)
  {
    constexpr int kLanes = sizeof(Lengths) / sizeof(std::uint16_t);
    std::uint16_t lengths[kLanes];
    std::memcpy(lengths, &lanes, sizeof(lengths));
    if (count < kLanes)
    {
      for (int lane = 0; lane < count; ++lane)
      {
        add(lengths[lane]);
      }
    }
    else if (records_.starts)
    {
      if (block_ % kGroupBlocks == 0)
      {
        records_.starts[block_ / kGroupBlocks] = end_;
      }
      std::copy_n(lengths, kLanes, records_.lengths + block_);
      block_ += kLanes;
      end_ += std::accumulate(lengths, lengths + kLanes, 0U);
    }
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
  /// If `records` has no directory, every record has the length `fixedLength`.
  RecordReader(const Records& records, int fixedLength)
    : records_(records)
    , length_(fixedLength)
  {
  }

  Extent next()
  {
    if (records_.lengths)
    {
      end_ = nextStart();
      length_ = records_.lengths[block_++];
    }
    end_ += length_;
    return { end_ - length_, length_ };
  }

  /// Returns the extent of as many of the next `left` records as are contiguous in memory, and
  /// subtracts their number from `left`.
  Extent nextTogether(Index& left)
  {
    if (!records_.lengths)
    {
      const auto length = static_cast<int>(std::exchange(left, 0) * length_);
      return { std::exchange(end_, end_ + length), length };
    }
    const std::uint64_t start = nextStart();
    end_ = start;
    do
    {
      const Index count = std::min<Index>(left, kGroupBlocks - block_ % kGroupBlocks);
      end_ += std::accumulate(records_.lengths + block_, records_.lengths + block_ + count, 0U);
      block_ += count;
      left -= count;
    } while (left > 0 && nextStart() == end_);
    return { start, static_cast<int>(end_ - start) };
  }

private:
  std::uint64_t nextStart() const
  {
    return block_ % kGroupBlocks == 0 ? records_.starts[block_ / kGroupBlocks] : end_;
  }

  Records records_;
  int length_;
  std::uint64_t block_ = 0;
  std::uint64_t end_ = 0;
};

} // namespace vkern::zfp
