#include "Grid/FillValues.h"

#include "Grid/Volume.h"

#include <vtkDataSetAttributes.h>
#include <vtkInformation.h>
#include <vtkInformationObjectBaseKey.h>
#include <vtkNew.h>
#include <vtkObjectFactory.h>

#include <algorithm>
#include <cmath>

namespace vkern
{
namespace
{

/// This is an object and not a vector of numbers, because VTK's writers would save those under a
/// key that a ParaView without this plugin warns about.
class vtkFillValues : public vtkObject
{
public:
  static vtkFillValues* New() { VTK_STANDARD_NEW_BODY(vtkFillValues); }

  static vtkInformationObjectBaseKey* Key()
  {
    static auto* const key = new vtkInformationObjectBaseKey("FILL_VALUES", "VolumeKernels");
    return key;
  }

  Fills Values;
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
  const auto* carried = array && array->HasInformation()
    ? dynamic_cast<vtkFillValues*>(array->GetInformation()->Get(vtkFillValues::Key()))
    : nullptr;
  return carried ? carried->Values : Fills();
}

void setFillValues(vtkAbstractArray* array, const Fills& fills)
{
  vtkNew<vtkFillValues> carried;
  addFills(carried->Values, fills);
  array->GetInformation()->Set(
    vtkFillValues::Key(), carried->Values.empty() ? nullptr : carried.Get());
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
