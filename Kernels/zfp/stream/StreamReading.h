#pragma once

#include "zfp/storage/CompressedArray.h"
#include "zfp/stream/StreamParser.h"

namespace vkern::zfp
{

struct ReadStream
{
  std::shared_ptr<CompressedArray> array;
  Index endBit;
};

/// Takes a bare stream over as an array of `size`, which differs from the format's size only by
/// axes of length one. Each core searches at least `stretchBits` for blocks. Where that leaves one
/// core, each block is measured only once. Throws InputError if the stream ends before its last
/// block does.
ReadStream readStream(const PaddedBytes& bytes, Index firstBit, const StreamFormat& format,
  const Index3& size, Index stretchBits = 1 << 23);

} // namespace vkern::zfp
