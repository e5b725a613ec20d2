// Finds the blocks of a bare zfp stream, which has no index. It trusts nothing in the stream.
#pragma once

#include "runtime/Memory.h"
#include "zfp/RecordList.h"
#include "zfp/StreamHeader.h"

namespace vkern::zfp
{

/// The bytes of a stream, with the zeros after them that let a block be measured without checks.
class StreamBytes
{
public:
  explicit StreamBytes(Index count);

  Index count() const { return count_; }
  std::uint8_t* data() const { return static_cast<std::uint8_t*>(memory_.get()); }
  const StreamWord* words() const { return static_cast<const StreamWord*>(memory_.get()); }

private:
  Index count_;
  Buffer memory_;
};

struct ParsedStream
{
  RecordList blocks; // for the format's parameters()
  Index endBit;
};

/// Throws InputError if the stream ends before its last block does.
ParsedStream parseBlocks(const StreamBytes& bytes, Index firstBit, const StreamFormat& format);

/// The length of a block that has only zero bits, and so decodes to zeros.
Index bitsOfZeroBlock(ScalarType type, const Parameters& parameters);

/// Takes patches of those lengths from `bytes`. Throws InputError unless they take all of them, and
/// each is a list of whole entries.
RecordList parsePatches(const std::vector<std::uint16_t>& lengths, const StreamBytes& bytes,
  Index firstByte, ScalarType type, int dims);

} // namespace vkern::zfp
