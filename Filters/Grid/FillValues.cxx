#include "Grid/FillValues.h"

#include "Grid/ArrayNote.h"
#include "Grid/Volume.h"

#include <vtkDataSetAttributes.h>

#include <algorithm>
#include <cmath>

namespace vkern
{
namespace
{

struct Carried
{
  static constexpr const char* kKey = "FILL_VALUES";

  Fills fills;
};

} // namespace

void addFills(Fills& fills, const Fills& others)
{
  std::copy_if(others.begin(), others.end(), std::back_inserter(fills),
    [](double fill) { return std::isfinite(fill); });
  std::sort(fills.begin(), fills.end());
  fills.erase(std::unique(fills.begin(), fills.end()), fills.end());
}

Fills fillValuesOf(vtkAbstractArray* array)
{
  const Carried* carried = ArrayNote<Carried>::of(array);
  return carried ? carried->fills : Fills();
}

void setFillValues(vtkAbstractArray* array, const Fills& fills)
{
  Carried carried;
  addFills(carried.fills, fills);
  carried.fills.empty() ? ArrayNote<Carried>::remove(array)
                        : ArrayNote<Carried>::set(array, carried);
}

FillsByName fillValuesOf(const std::vector<vtkDataSet*>& grids, bool ofCells)
{
  FillsByName fills;
  for (vtkDataSet* grid : grids)
  {
    for (vtkDataArray* array : dataArraysIn(attributesOf(grid, ofCells)))
    {
      if (const Fills own = fillValuesOf(array); !own.empty() && array->GetName())
      {
        addFills(fills[array->GetName()], own);
      }
    }
  }
  return fills;
}

void setFillValues(vtkDataSetAttributes* attributes, const FillsByName& fills)
{
  for (const auto& [name, own] : fills)
  {
    if (vtkDataArray* array = attributes->GetArray(name.c_str()))
    {
      setFillValues(array, own);
    }
  }
}

} // namespace vkern
