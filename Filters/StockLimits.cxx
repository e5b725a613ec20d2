#include "StockLimits.h"

#include <vtkDataSetAttributes.h>

namespace vkern
{
namespace
{

constexpr double kLargestExactInteger = 0x1p53;

} // namespace

std::string whyKeptPlain(const VolumeArray& array)
{
  for (const ArrayPiece& piece : array.pieces)
  {
    const bool isInteger =
      piece.array->GetDataType() != VTK_FLOAT && piece.array->GetDataType() != VTK_DOUBLE;
    if (piece.array->GetDataType() == VTK_BIT)
    {
      return "it holds bits";
    }
    if (isInteger &&
      (array.name.rfind("vtk", 0) == 0 || piece.array == piece.attributes->GetGlobalIds() ||
        piece.array == piece.attributes->GetPedigreeIds()))
    {
      return "VTK reads its ids and masks only from plain arrays";
    }
  }
  return "";
}

std::string whyKeptExpanded(int vtkType, const Comparison& measured)
{
  if (vtkType == VTK_FLOAT || vtkType == VTK_DOUBLE)
  {
    return "";
  }
  if (vtkType == VTK_ID_TYPE)
  {
    return "VTK reads ids only from plain arrays";
  }
  Interval range;
  for (const ComponentComparison& component : measured.components)
  {
    range.include(component.decoded);
  }
  if (range.lowest < 0)
  {
    return "stock probes would interpolate its negative integers wrongly";
  }
  return range.highest >= kLargestExactInteger
    ? "stock filters would round its integers, which reach 2^53"
    : "";
}

vtkSmartPointer<vtkDataArray> newStoredArray(
  vtkDataArray* like, const StoredForm& stored, Backend backend)
{
  const auto array = newOnDemandArray(like->GetDataType(), stored, backend);
  copyLabels(like, array);
  return whyKeptExpanded(like->GetDataType(), stored.measured).empty() ? array : plainViewOf(array);
}

} // namespace vkern
