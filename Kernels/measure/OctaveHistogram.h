// Counts values by their magnitude, which needs no range in advance.
#pragma once

#include "exec/TileReduction.h"
#include "measure/Extrema.h"

namespace vkern
{

/// Describes the values of one component that are finite and are not fill values. The result does
/// not depend on how the values are split.
struct OctaveHistogram
{
  /// The values within a quarter of an octave. Zero has a bin of its own.
  struct Bin
  {
    static constexpr int kMostListed = 12;

    /// Returns whether `values` and `counts` have all of the bin's values.
    bool isListed() const { return distinct <= kMostListed; }

    void add(double value, Index times);
    void include(const Bin& other);

    double lowest = Extrema::kInfinity;
    double highest = -Extrema::kInfinity;
    Index count = 0;
    bool hasFraction = false; // Some value is not isWholeNumber().

    int distinct = 0; // up to one more than kMostListed
    double values[kMostListed + 1] = {};
    Index counts[kMostListed + 1] = {};
  };

  void include(const OctaveHistogram& other);

  auto fields() { return std::tie(bins); }

  std::vector<Bin> bins; // those with values, in rising order
};

/// Returns whether a value is whole, and in a range where its floating type holds every whole
/// number.
bool isWholeNumber(double value, ScalarType type);

/// Returns a histogram for each component of floating pieces, which it reads once on the CPU.
StateVector<OctaveHistogram> octaveHistogramsOf(
  const Sources& pieces, int components, const Fills& fills);

} // namespace vkern
