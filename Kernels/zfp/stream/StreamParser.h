// Finds the blocks of a bare zfp stream, which has no index. Nothing in the stream is trusted.
#pragma once

#include "encoding/PaddedBytes.h"
#include "zfp/storage/RecordList.h"
#include "zfp/stream/StreamHeader.h"

namespace vkern::zfp
{

/// Tells where the blocks of a stream end. A ruler must not outlive its bytes.
class StreamRuler
{
public:
  /// Throws InputError if even the shortest blocks would not fit from `firstBit` on.
  StreamRuler(const PaddedBytes& bytes, Index firstBit, const StreamFormat& format);

  /// Returns where a block would end that starts at `start`, which may be any bit up to the end of
  /// the bytes.
  Index endOfBlockAt(Index start) const { return start + padded(bitsAt(start)); }

  /// Returns `count` blocks as the format's parameters() decode them, and advances `start` past
  /// them. Throws InputError if the stream ends before the blocks do.
  RecordList take(Index& start, Index count) const;

  /// Throws the InputError for a stream that is too short, unless `isLongEnough`.
  void require(bool isLongEnough) const;

private:
  Index bitsAt(Index start) const;
  Index padded(Index bits) const { return std::max<Index>(bits, format_.mode.fewestBits); }

  const PaddedBytes& bytes_;
  StreamFormat format_;
  Parameters parameters_;
  Index (*measure_)(ScalarType, const Parameters&, const StreamWord*, Index);
};

/// Returns all blocks of a stream without a header. This runs on the calling thread.
RecordList parseBlocks(const PaddedBytes& bytes, const StreamFormat& format);

/// Returns the length of a block that has only zero bits, and so decodes to zeros.
Index bitsOfZeroBlock(ScalarType type, const Parameters& parameters);

/// Takes patches of the given `lengths` from `bytes`. Throws InputError unless the patches use up
/// the bytes, and each patch is a list of whole entries.
RecordList parsePatches(const std::vector<std::uint16_t>& lengths, const PaddedBytes& bytes,
  Index firstByte, ScalarType type, int dims);

} // namespace vkern::zfp
