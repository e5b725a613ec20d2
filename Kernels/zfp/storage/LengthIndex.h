#pragma once

#include "zfp/codec/RecordWalk.h"

namespace vkern::zfp
{

/// Packs the lengths of a segment's records. A group of 32 records has a form: its shortest length,
/// a width, and whether the group is sparse. The form takes 19 bits, or one bit where it repeats.
/// Then each length's excess over the shortest follows in that width. In a sparse group, the excess
/// follows only after a bit that says there is any. Checkpoints lead to any block quickly.
class LengthIndex
{
public:
  LengthIndex() = default;
  LengthIndex(const std::uint16_t* lengths, Index count);

  /// Marks where a read has ended. A read that starts a little later need not go back to a
  /// checkpoint.
  struct Cursor
  {
    const LengthIndex* index = nullptr;
    Index block = 0;
    Index start = 0;
    std::uint32_t bit = 0;
    std::uint32_t form = 0;
  };

  /// Adds the lengths of `count` records from `first` on to `writer`, and returns where they start.
  Index read(Index first, Index count, RecordWriter& writer, Cursor& cursor) const;

  Index bytes() const;

private:
  struct Checkpoint
  {
    std::uint32_t indexBit;
    std::uint32_t start;
  };

  std::vector<std::uint8_t> bytes_;
  std::vector<Checkpoint> checkpoints_;
};

} // namespace vkern::zfp
