// The numbers that a filter takes as missing values.
#pragma once

#include "Arrays/ArraySelection.h"
#include "Grid/FillValues.h"
#include "measure/FillFinder.h"

namespace vkern
{

/// Returns the fill values that `array` carries on any block and any rank.
Fills fillValuesOf(const VolumeArray& array);

/// Returns the pieces of `array` that lie on this rank, as searchable() sources.
Sources searchablePiecesOf(const VolumeArray& array);

/// What one execution of a filter takes as missing, and which fill values it has skipped.
struct MissingValues
{
  Missing asked;
  bool skipsCarried = true;
  FillsByName skipped{};

  /// Returns the fill values of `array` that count.
  Fills carriedBy(const VolumeArray& array) const;

  /// Returns the listed fill values, the `carried` ones if they count, and the sentinels in all
  /// ranks' `pieces`, which are searchable(). Notes them as skipped in the array `name`.
  /// Collective.
  Fills find(const std::string& name, const Fills& carried, const Sources& pieces,
    const Shape& shape, const Ranks& ranks);

  void noteSkipped(const std::string& name, const Fills& fills);

  /// Returns a line such as "Density: -9999; 1e+20" for each array that had fill values.
  std::string summary() const;
};

} // namespace vkern
