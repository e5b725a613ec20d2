// Finds the fill values, extrema and histograms of an array in one pass over its slabs.
#pragma once

#include "measure/FillFinder.h"
#include "measure/OctaveHistogram.h"

namespace vkern
{

/// Each slab is measured without its own sentinels, among which are all that the array has there.
/// Only if one of them turns out to be data must the array be measured again.
class SlabStatistics
{
public:
  /// Takes what a FillFinder takes.
  SlabStatistics(
    const Missing& missing, const Fills& carried, const Shape& shape, bool makesHistograms);

  /// Measures searchable() values that no other call and no other rank is given.
  void add(const Sources& values);

  /// Joins the ranks' results. Returns false if all slabs must be added once more. Collective.
  bool endPass(const Ranks& ranks);

  Fills fills; // with the sentinels, once the pass has ended
  StateVector<Extrema> extrema;
  StateVector<OctaveHistogram> histograms;

private:
  bool findsSentinels_;
  Shape shape_;
  bool makesHistograms_;
  Fills suspects_; // the sentinels of single slabs
};

} // namespace vkern
