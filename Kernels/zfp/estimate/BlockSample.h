// Draws a fixed sample of an array's ZFP blocks, and stacks them into small arrays for the codec.
#pragma once

#include "zfp/Compress.h"

namespace vkern::zfp
{

/// A small array that stands for a part of a large one.
struct Stratum
{
  Piece piece;

  /// How many blocks, and how many values, each of its own stands for. They differ by the padding.
  double blockWeight = 1;
  double valueWeight = 1;

  /// Keeps the memory of the blanks of `piece`.
  std::shared_ptr<const void> flags{};

  /// The largest piece that a dense sample was drawn from, on which Error Bound is tuned.
  Piece sampled{};
};

/// An array of its own, with a copy of the tuples.
Stratum stratumOf(std::vector<std::byte> tuples, const Shape& shape);

/// About `share` of the blocks of pieces that may be sparse. Above half, the pieces themselves.
std::vector<Stratum> sampleBlocks(const std::vector<Piece>& pieces, double share);

} // namespace vkern::zfp
