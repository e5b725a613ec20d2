// Tells what compressing an array would give, by running the codec on a sample of its blocks.
#pragma once

#include "measure/Extrema.h"
#include "zfp/estimate/BlockSample.h"

namespace vkern::zfp
{

struct Outcome
{
  /// The ranges and squared errors of these pieces stand for the whole array, but their sizes are
  /// the sample's.
  std::vector<CompressedPiece> pieces;
  Index bytes = 0;
};

class CompressionSample
{
public:
  /// Reads each value once, for the ranges and sentinels that a sample would miss. A small array is
  /// its own sample, and must outlive this object. The ranges cover all ranks, and everything else
  /// covers only this rank. Collective.
  CompressionSample(const std::vector<Piece>& pieces, const Request& request, Index sampledValues,
    const Ranks& ranks = {});

  /// Compresses the sample in any mode. The fill values and the treatment of integers are those
  /// that the constructor was given.
  Outcome estimate(Request request) const;

  /// Returns an entry for each component, or none for an array that is lossless in every mode.
  const std::vector<Extrema>& extrema() const { return extrema_; }

private:
  std::vector<Stratum> strata_;
  std::vector<Extrema> extrema_;
  Fills fills_; // listed, carried and found
};

} // namespace vkern::zfp
