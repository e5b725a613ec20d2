// Finds the blocks of a bare zfp stream, which has no index. It trusts nothing in the stream.
#pragma once

#include "encoding/PaddedBytes.h"
#include "zfp/storage/RecordList.h"
#include "zfp/stream/StreamHeader.h"

namespace vkern::zfp
{

/// Tells where the blocks of a stream end. It must not outlive the bytes.
class StreamRuler
{
public:
  /// Throws InputError if even the shortest blocks would not fit from `firstBit` on.
  StreamRuler(const PaddedBytes& bytes, Index firstBit, const StreamFormat& format);

  /// For any bit up to the end of the bytes, as if a block started there.
  Index endOfBlockAt(Index start) const { return start + padded(bitsAt(start)); }

  /// For the format's parameters(). Throws InputError if the stream ends before they do.
  RecordList take(Index& start, Index count) const;

  /// Throws that error otherwise.
  void require(bool isLongEnough) const;

private:
  Index bitsAt(Index start) const;
  Index padded(Index bits) const { return std::max<Index>(bits, format_.mode.fewestBits); }

  const PaddedBytes& bytes_;
  StreamFormat format_;
  Parameters parameters_;
  Index (*measure_)(ScalarType, const Parameters&, const StreamWord*, Index);
};

/// All blocks of a stream without a header, on this thread.
RecordList parseBlocks(const PaddedBytes& bytes, const StreamFormat& format);

/// The length of a block that has only zero bits, and so decodes to zeros.
Index bitsOfZeroBlock(ScalarType type, const Parameters& parameters);

/// Takes patches of those lengths from `bytes`. Throws InputError unless they take all of them, and
/// each is a list of whole entries.
RecordList parsePatches(const std::vector<std::uint16_t>& lengths, const PaddedBytes& bytes,
  Index firstByte, ScalarType type, int dims);

} // namespace vkern::zfp
