// The numbers that stand for a missing value in an array, and how they travel with it.
#pragma once

#include "runtime/Ranks.h"
#include "runtime/Source.h"

class vtkAbstractArray;

namespace vkern
{

/// Returns the fill values that `array` carries, in rising order. `array` may be null.
std::vector<double> fillValuesOf(vtkAbstractArray* array);

/// Makes `array` carry `fills`, in the place of those that it had. copyLabels() and the stock
/// filters that copy an array's information hand them on.
void setFillValues(vtkAbstractArray* array, std::vector<double> fills);

/// Returns `listed` as the type holds them, and the sentinels in all ranks' `pieces` if those are
/// asked for. Collective.
std::vector<double> missingNumbersOf(const Sources& pieces, const Shape& shape,
  const std::vector<double>& listed, bool findsSentinels, const Ranks& ranks);

} // namespace vkern
