#include "vtkZFPDecompress.h"

#include "ArraySource.h"
#include "Job.h"
#include "vtkOnDemandArray.h"
#include "vtkResultArray.h"

namespace vkern
{
namespace
{

void expand(
  const ArrayPiece& piece, const StoredForm& stored, Backend backend, const Progress& progress)
{
  const std::shared_ptr<const Source> source = sourceOf(piece.array, piece.size);
  const Shape& shape = source->shape();
  Buffer memory = allocate(shape.bytes());
  const Components values = interleaved(memory.get(), shape);
  source->expand({ {}, shape.size }, values, backend, progress);
  Comparison measured = stored.source ? stored.measured : measure(values);
  visitFloating(shape.type,
    [&](auto zero)
    {
      vtkNew<vtkResultArray<decltype(zero)>> array;
      array->SetNumberOfComponents(shape.components);
      array->SetVoidArray(memory.release(), piece.array->GetNumberOfValues(), 0,
        vtkAbstractArray::VTK_DATA_ARRAY_FREE);
      piece.replaceWith(array);
      array->SetMeasured(std::move(measured));
    });
}

} // namespace
} // namespace vkern

vtkStandardNewMacro(vtkZFPDecompress);

void vtkZFPDecompress::Execute(vkern::Job& job, vtkInformationVector* /*outputs*/)
{
  for (const vkern::VolumeArray& array : job.arrays())
  {
    for (const vkern::ArrayPiece& piece : array.pieces)
    {
      const vkern::Progress progress = job.progressOn(piece);
      if (const auto stored = vkern::storedFormOf(piece.array))
      {
        vkern::expand(piece, *stored, job.backend(), progress);
      }
    }
  }
}
