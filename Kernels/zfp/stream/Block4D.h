// Decodes one block of 4^4 values of a standard zfp stream. The format is the work of Peter
// Lindstrom and colleagues at LLNL, and block/Format.h describes it.
#pragma once

#include "encoding/PaddedBytes.h"
#include "zfp/stream/StreamHeader.h"

namespace vkern::zfp
{

inline constexpr int kValuesPerBlock4D = valuesPerBlock(4);

/// Returns the bit at which the block that starts at `start` ends. That bit lies beyond the bytes
/// if they end first. Unless `values` is null, it receives the block's values, with x varying
/// fastest.
Index decodeBlock4D(
  const PaddedBytes& bytes, Index start, const StreamFormat& format, void* values);

} // namespace vkern::zfp
