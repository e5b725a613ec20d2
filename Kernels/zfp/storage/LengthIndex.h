#pragma once

#include "zfp/codec/RecordWalk.h"

namespace vkern::zfp
{

/// The lengths of a segment's records, packed. A group of 32 has a form: its shortest length, a
/// width, and whether it is sparse. That takes 19 bits, or one where it repeats. Then each length's
/// excess follows in that width; in a sparse group, only after a bit that says there is any.
/// Checkpoints lead to any block quickly.
class LengthIndex
{
public:
  LengthIndex() = default;
  LengthIndex(const std::uint16_t* lengths, Index count);

  /// Where a read has ended. One that starts a little later need not go back to a checkpoint.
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
