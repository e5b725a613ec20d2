// The numbers that stand for a missing value in an array, and how they travel with it.
#pragma once

#include "ArraySelection.h"
#include "measure/FillFinder.h"

#include <map>

namespace vkern
{

/// Returns the fill values that `array` carries, in rising order. `array` may be null.
Fills fillValuesOf(vtkAbstractArray* array);

/// Returns the fill values that `array` carries on any block and any rank.
Fills fillValuesOf(const VolumeArray& array);

/// Makes `array` carry `fills`, in the place of those that it had. copyLabels() and the stock
/// filters that copy an array's information hand them on.
void setFillValues(vtkAbstractArray* array, const Fills& fills);

using FillsByName = std::map<std::string, Fills>;

/// Returns the fill values that the point or cell arrays of each name carry on any of `grids`.
FillsByName fillValuesOf(const std::vector<vtkDataSet*>& grids, bool ofCells);

/// Makes the arrays of those names carry those fill values. No other dataset may share the arrays.
void setFillValues(vtkDataSetAttributes* attributes, const FillsByName& fills);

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
