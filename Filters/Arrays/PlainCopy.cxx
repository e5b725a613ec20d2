#include "Arrays/PlainCopy.h"

#include "Arrays/ArraySource.h"
#include "Arrays/MemoryLimit.h"
#include "Arrays/PlainArray.h"
#include "Arrays/Promise.h"
#include "Grid/Volume.h"
#include "source/PieceLoop.h"

namespace vkern
{
namespace
{

/// A numeric array's box on its way into a plain array.
struct Expansion
{
  std::size_t part;
  std::shared_ptr<const Source> source;
  Shape shape;
  ValueRanges measured;
  Buffer memory{};
};

/// For bits, strings and variants.
vtkSmartPointer<vtkAbstractArray> copyRows(
  vtkAbstractArray* array, const Index3& size, const Box& box)
{
  const auto plain = vtk::TakeSmartPointer(array->NewInstance());
  plain->SetNumberOfComponents(array->GetNumberOfComponents());
  plain->SetNumberOfTuples(product(box.size));
  for (Index tuple = 0; tuple < product(box.size); ++tuple)
  {
    plain->SetTuple(tuple, flatten(plus(unflatten(tuple, box.size), box.origin), size), array);
  }
  copyLabels(array, plain);
  return plain;
}

} // namespace

std::vector<vtkSmartPointer<vtkAbstractArray>> plainCopiesOf(
  const std::vector<ArrayBox>& parts, Backend backend, const Progress& progress)
{
  std::vector<vtkSmartPointer<vtkAbstractArray>> copies(parts.size());
  std::vector<Expansion> expansions;
  std::vector<Workload> workloads;
  for (std::size_t part = 0; part < parts.size(); ++part)
  {
    const auto& [array, size, box] = parts[part];
    if (!holdsNumbers(array))
    {
      copies[part] = copyRows(array, size, box);
      continue;
    }
    vtkDataArray* numbers = vtkDataArray::SafeDownCast(array);
    const std::shared_ptr<const Source> source = sourceOf(numbers, size);
    const Shape shape = source->shape().withSize(box.size);
    requireExpandable(numbers, shape);
    const Backing backing = backingOf(numbers);
    const bool isMeasured = backing.isCurrent && box.size == size;
    expansions.push_back({ part, source, shape, isMeasured ? backing.measured : ValueRanges() });
    workloads.push_back(source->workload(shape.bytes()));
  }
  runOnPieces(backend, workloads, progress,
    [&](std::size_t index, Backend chosen, const Progress& own)
    {
      auto& [part, source, shape, measured, memory] = expansions[index];
      memory = allocate(shape.bytes());
      const PlainSource copy(interleaved(memory.get(), shape));
      source->expand(parts[part].box, copy.views(), chosen, own);
      measured = measured.components.empty() ? rangesOf(copy) : measured;
    });
  for (auto& [part, source, shape, measured, memory] : expansions)
  {
    vtkDataArray* stored = vtkDataArray::SafeDownCast(parts[part].array);
    const auto plain = newPlainArray(stored, shape, std::move(memory), std::move(measured));
    passPromise(stored, parts[part].box, plain);
    copies[part] = plain;
  }
  return copies;
}

} // namespace vkern
