#include "Views/DeliveredGrid.h"

#include "Grid/SharedFacePoints.h"
#include "Grid/Volume.h"

#include <vtkDataSetAttributes.h>
#include <vtkDoubleArray.h>
#include <vtkImageData.h>
#include <vtkMatrix3x3.h>
#include <vtkMultiBlockDataSet.h>
#include <vtkRectilinearGrid.h>
#include <vtkTable.h>

namespace vkern
{
namespace
{

void shareArrays(vtkDataSet* from, vtkDataSet* to)
{
  setExtent(to, { {}, sizeOf(from, false) });
  for (const bool ofCells : { false, true })
  {
    attributesOf(to, ofCells)->ShallowCopy(attributesOf(from, ofCells));
  }
}

vtkSmartPointer<vtkDoubleArray> zeros(Index count)
{
  auto array = vtkSmartPointer<vtkDoubleArray>::New();
  array->SetNumberOfTuples(count);
  array->FillValue(0);
  return array;
}

/// Returns a rectilinear grid with the image's arrays, which the legacy format reads without loss.
vtkSmartPointer<vtkDataSet> carrierOf(vtkImageData* image)
{
  const auto carrier = vtkSmartPointer<vtkRectilinearGrid>::New();
  shareArrays(image, carrier);
  carrier->SetXCoordinates(zeros(image->GetDimensions()[0]));
  carrier->SetYCoordinates(zeros(image->GetDimensions()[1]));
  carrier->SetZCoordinates(zeros(image->GetDimensions()[2]));
  return carrier;
}

/// Returns a table with one column, of the origin, the spacing and the direction matrix.
vtkSmartPointer<vtkTable> placementOf(vtkImageData* image)
{
  const vtkSmartPointer<vtkDoubleArray> numbers = zeros(15);
  numbers->SetName("Placement");
  std::copy_n(pointOf(image, boxOf(image->GetExtent()).origin).data(), 3, numbers->GetPointer(0));
  std::copy_n(image->GetSpacing(), 3, numbers->GetPointer(3));
  std::copy_n(image->GetDirectionMatrix()->GetData(), 9, numbers->GetPointer(6));
  const auto table = vtkSmartPointer<vtkTable>::New();
  table->AddColumn(numbers);
  return table;
}

} // namespace

vtkSmartPointer<vtkDataObject> packForDelivery(vtkDataSet* grid)
{
  auto* image = vtkImageData::SafeDownCast(grid);
  const auto packed = vtkSmartPointer<vtkMultiBlockDataSet>::New();
  packed->SetBlock(0, image ? carrierOf(image).Get() : grid);
  packed->SetBlock(1, image ? placementOf(image) : nullptr);
  return packed;
}

vtkSmartPointer<vtkDataSet> unpackDelivered(vtkDataObject* delivered)
{
  const auto grids = vtkCompositeDataSet::GetDataSets(delivered);
  const auto tables = vtkCompositeDataSet::GetDataSets<vtkTable>(delivered);
  if (grids.empty() || tables.empty())
  {
    return grids.empty() ? nullptr : grids.front();
  }
  auto* numbers = vtkDoubleArray::SafeDownCast(tables.front()->GetColumn(0));
  const auto image = vtkSmartPointer<vtkImageData>::New();
  shareArrays(grids.front(), image);
  image->SetOrigin(numbers->GetPointer(0));
  image->SetSpacing(numbers->GetPointer(3));
  image->SetDirectionMatrix(numbers->GetPointer(6));
  return image;
}

} // namespace vkern
