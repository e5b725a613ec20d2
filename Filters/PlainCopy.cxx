#include "PlainCopy.h"

#include "ArraySource.h"
#include "PlainArray.h"
#include "SparseVolume.h"
#include "runtime/Error.h"
#include "vtkOnDemandArray.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

namespace vkern
{
namespace
{

vtkSmartPointer<vtkAbstractArray> expand(vtkDataArray* array, const Index3& size, const Box& box,
  Backend backend, const Progress& progress)
{
  const std::optional<StoredForm> stored = storedFormOf(array);
  const std::shared_ptr<const Source> source = sourceOf(array, size);
  const Shape shape = source->shape().withSize(box.size);
  requireExpandable(array, shape);
  Buffer memory = allocate(shape.bytes());
  const Components values = interleaved(memory.get(), shape);
  source->expand(box, values, backend, progress);

  const PlainSource copied(values);
  const bool isMeasured = stored && stored->source && box.size == size;
  Comparison measured = isMeasured ? stored->measured : compare(copied, copied);
  const auto plain = newPlainArray(array->GetDataType(), shape, std::move(memory));
  copyLabels(array, plain);
  noteSparseForm(plain, nullptr);
  setMeasured(plain, std::move(measured));
  return plain;
}

/// For bits, strings and variants.
vtkSmartPointer<vtkAbstractArray> copyRows(
  vtkAbstractArray* array, const Index3& size, const Box& box)
{
  const auto plain = vtk::TakeSmartPointer(array->NewInstance());
  plain->SetNumberOfComponents(array->GetNumberOfComponents());
  plain->SetNumberOfTuples(product(box.size));
  for (Index tuple = 0; tuple < product(box.size); ++tuple)
  {
    plain->SetTuple(
      tuple, flatten(Box{ unflatten(tuple, box.size) }.movedBy(box.origin).origin, size), array);
  }
  copyLabels(array, plain);
  return plain;
}

} // namespace

vtkSmartPointer<vtkAbstractArray> plainCopyOf(vtkAbstractArray* array, const Index3& size,
  const Box& box, Backend backend, const Progress& progress)
{
  auto* numbers = vtkDataArray::SafeDownCast(array);
  return numbers && array->GetDataType() != VTK_BIT ? expand(numbers, size, box, backend, progress)
                                                    : copyRows(array, size, box);
}

void cropGrid(vtkDataSet* grid, const int extent[6], Backend backend, const Progress& progress)
{
  const Box whole = boxOf(extentOf(grid));
  const Box points = boxOf(extent).within(whole).seenFrom(whole.origin);
  if (product(points.size) == 0)
  {
    grid->Initialize();
    return;
  }
  vtkNew<vtkDataSetAttributes> cropped[2];
  for (const bool onCells : { false, true })
  {
    vtkDataSetAttributes* attributes = attributesOf(grid, onCells);
    const Index3 size = sizeOf(grid, onCells);
    for (int index = 0; index < attributes->GetNumberOfArrays(); ++index)
    {
      vtkAbstractArray* array = attributes->GetAbstractArray(index);
      requireLength(array, size, onCells);
      const int place = cropped[onCells]->AddArray(
        plainCopyOf(array, size, onCells ? cellsOf(points, size) : points, backend, progress));
      for (int role = 0; role < vtkDataSetAttributes::NUM_ATTRIBUTES; ++role)
      {
        if (attributes->GetAbstractAttribute(role) == array)
        {
          cropped[onCells]->SetActiveAttribute(place, role);
        }
      }
    }
    attributes->Initialize(); // or Crop() would copy them too
  }
  grid->Crop(extent);
  for (const bool onCells : { false, true })
  {
    attributesOf(grid, onCells)->ShallowCopy(cropped[onCells]);
  }
}

} // namespace vkern
