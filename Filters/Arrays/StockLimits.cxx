#include "Arrays/StockLimits.h"

#include <vtkDataSetAttributes.h>

namespace vkern
{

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

vtkSmartPointer<vtkDataArray> newStoredArray(
  vtkDataArray* like, const StoredForm& stored, Backend backend)
{
  auto array = newOnDemandArray(like->GetDataType(), stored, backend);
  copyLabels(like, array);
  return array;
}

} // namespace vkern
