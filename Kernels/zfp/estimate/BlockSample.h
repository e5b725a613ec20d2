// Draws a fixed sample of an array's ZFP blocks, and stacks them into small arrays for the codec.
#pragma once

#include "zfp/Compress.h"

namespace vkern::zfp
{

/// A small array that stands for a part of a large one.
struct Stratum
{
  Piece piece;

  /// Each of the stratum's blocks, and each of its values, stands for this many of the large array.
  /// The two weights differ by the padding.
  double blockWeight = 1;
  double valueWeight = 1;

  /// Keeps the memory of the blanks of `piece`.
  std::shared_ptr<const void> flags{};

  /// The largest piece that a dense sample was drawn from, on which Error Bound is tuned.
  Piece sampled{};
};

/// Returns a stratum that owns `tuples`.
Stratum stratumOf(std::vector<std::byte> tuples, const Shape& shape);

/// Draws about `share` of the blocks of the pieces, which may be sparse. For a share above a half,
/// the strata are the pieces themselves.
std::vector<Stratum> sampleBlocks(const std::vector<Piece>& pieces, double share);

} // namespace vkern::zfp
