// The fill values that travel with an array.
#pragma once

#include "core/Fills.h"

#include <map>
#include <string>

class vtkAbstractArray;
class vtkDataSet;
class vtkDataSetAttributes;

namespace vkern
{

/// Adds the finite values of `others` to `fills`, which stay distinct and in rising order.
void addFills(Fills& fills, const Fills& others);

/// Returns the fill values that `array` carries, in rising order. `array` may be null.
Fills fillValuesOf(vtkAbstractArray* array);

/// Replaces the fill values that `array` carries. copyLabels() hands them on, and so do the stock
/// filters that copy an array's information.
void setFillValues(vtkAbstractArray* array, const Fills& fills);

using FillsByName = std::map<std::string, Fills>;

/// Returns the fill values that the point or cell arrays of each name carry on any of `grids`.
FillsByName fillValuesOf(const std::vector<vtkDataSet*>& grids, bool ofCells);

/// Sets the fill values of each named array. No other dataset may share the arrays.
void setFillValues(vtkDataSetAttributes* attributes, const FillsByName& fills);

} // namespace vkern
