// The ZFP codec for one array component, on the back end where its view lies.
#pragma once

#include "runtime/Gpu.h"
#include "runtime/View.h"
#include "zfp/Format.h"

namespace vkern::zfp
{

/// Past this every block of every type is whole, and further bits would only be padding.
inline constexpr int kHighestRate = 128;

struct Parameters
{
  int dims = 3;
  int blockBits = 0;

  /// Rounds `rate`, in bits per value, as libzfp does: to whole bits per block, and up to the size
  /// of the block's header. Throws InputError for a rate that gives no stream.
  static Parameters fixedRate(double rate, ScalarType type, int dims);

  double rate() const { return static_cast<double>(blockBits) / valuesPerBlock(dims); }
  Index streamBits(const Index3& size) const { return product(blocksOf(size)) * blockBits; }
  Index streamWords(const Index3& size) const { return ceilDiv(streamBits(size), kStreamWordBits); }
};

// In both calls `values` has length one on the axes from `dims` on, and `stream` lies in the same
// space as it. On the host they run on the calling thread; on the device they are queued on
// `queue`.

/// Writes streamWords() words. Blocks that hold a NaN or an infinity come out as noise.
void encode(
  const View& values, const Parameters& parameters, StreamWord* stream, gpu::Stream queue = {});

/// Reads the blocks that start at bit `firstBit` of `stream`.
void decode(const StreamWord* stream, Index firstBit, const Parameters& parameters,
  const View& values, gpu::Stream queue = {});

} // namespace vkern::zfp
