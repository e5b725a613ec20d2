// Draws a fixed sample of an array's chunks, from which its size at any bound is estimated.
//
// Only whole chunks cost what they cost in the array, and there is time to code just a few. So
// every chunk is probed for a rough cost, and the coded ones tell how the real costs relate to
// those.
#pragma once

#include "encoding/ArrayLayout.h"
#include "encoding/Stratum.h"
#include "pyramid/Planning.h"

namespace vkern::pyramid
{

class ChunkSample
{
public:
  /// Copies about `sampledValues` of the values that this rank owns, or all if they are no more.
  /// The choice favours the chunks that are costly under `typical`.
  ChunkSample(const std::vector<Piece>& pieces, const ArrayLayout& layout, Index sampledValues,
    const std::optional<Plan>& typical);

  /// Returns the sample with its weights for a plan. No plan stands for lossless coding.
  std::vector<Stratum> strataFor(const std::optional<Plan>& plan) const;

  /// Describes four values in a line that are not all the same.
  struct Probe
  {
    double roughness;
    double coarseRoughness; // of four values on the same line that lie further apart
    double magnitude;
    int component;
  };

  struct Survey
  {
    double valuesPerProbe = 0; // zero for a constant chunk
    std::vector<Probe> probes{};
  };

private:
  /// These chunks stand for themselves, or for a known number of equal ones.
  std::vector<Stratum> fixed_;

  /// These stand for all of `others_`, and are weighted by the inverse of their chance.
  std::vector<Stratum> drawn_;
  std::vector<Survey> ofDrawn_;
  std::vector<Survey> others_;
};

} // namespace vkern::pyramid
