// Tells what compressing an array would give, by running its codec on a sample of it.
#pragma once

#include "pyramid/ChunkSample.h"

namespace vkern
{

class CompressionSample
{
public:
  /// Reads all values, for the ranges and sentinels that a sample would miss. A small array is its
  /// own sample, and must outlive this object. The ranges cover all ranks, and everything else
  /// covers only this rank. Collective.
  CompressionSample(const std::vector<Piece>& pieces, const Request& request, Index sampledValues,
    const PieceLayout& layout = {});

  /// Returns results whose counted bytes, ranges and errors together stand for the whole array. The
  /// request may differ from the constructor's only in `parameter` and `isRelative`.
  std::vector<CompressedPiece> estimate(Request request) const;

  /// Returns an entry for each component, or none for an array that is lossless in every mode.
  const std::vector<Extrema>& extrema() const { return extrema_; }

private:
  std::vector<CompressedPiece> estimateFrom(const pyramid::ChunkSample& chunks,
    const pyramid::Statistics& statistics, const Request& request) const;

  std::vector<Extrema> extrema_;
  Fills fills_; // listed, carried and found

  /// The sample for ZFP.
  std::vector<Stratum> blocks_;

  /// The sample for the pyramid codec.
  std::optional<pyramid::Statistics> statistics_;
  std::optional<pyramid::ChunkSample> chunks_;
  CompressedPiece uncoded_; // what the codec does not see of the array
  double mostCodedBytes_ = std::numeric_limits<double>::infinity();
};

} // namespace vkern
