#include "Arrays/PlainCopy.h"

#include "Arrays/ArraySource.h"
#include "Arrays/MemoryLimit.h"
#include "Arrays/PlainArray.h"
#include "Grid/Volume.h"
#include "core/Error.h"
#include "source/Pieces.h"

namespace vkern
{
namespace
{

/// A numeric array's box on its way into a plain array.
class Expansion
{
public:
  explicit Expansion(const ArrayBox& part)
    : array_(vtkDataArray::SafeDownCast(part.array))
    , box_(part.box)
    , source_(sourceOf(array_, part.size))
    , shape_(source_->shape().withSize(box_.size))
  {
    requireExpandable(array_, shape_);
    if (const Backing backing = backingOf(array_); backing.isCurrent && box_.size == part.size)
    {
      measured_ = backing.measured;
    }
  }

  Workload workload() const { return source_->workload(shape_.bytes()); }

  /// On any thread.
  void run(Backend backend, const Progress& progress)
  {
    memory_ = allocate(shape_.bytes());
    const PlainSource copy(interleaved(memory_.get(), shape_));
    source_->expand(box_, copy.views(), backend, progress);
    if (measured_.components.empty())
    {
      measured_ = rangesOf(copy);
    }
  }

  vtkSmartPointer<vtkAbstractArray> toArray()
  {
    return newPlainArray(array_, shape_, std::move(memory_), std::move(measured_));
  }

private:
  vtkDataArray* array_;
  Box box_;
  std::shared_ptr<const Source> source_;
  Shape shape_;
  Buffer memory_;
  ValueRanges measured_;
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
  std::vector<Expansion> expansions;
  std::vector<Workload> workloads;
  for (const ArrayBox& part : parts)
  {
    if (holdsNumbers(part.array))
    {
      workloads.push_back(expansions.emplace_back(part).workload());
    }
  }
  runOnPieces(backend, workloads, progress,
    [&](std::size_t part, Backend chosen, const Progress& own)
    { expansions[part].run(chosen, own); });

  std::vector<vtkSmartPointer<vtkAbstractArray>> copies;
  copies.reserve(parts.size());
  auto expansion = expansions.begin();
  for (const ArrayBox& part : parts)
  {
    copies.push_back(holdsNumbers(part.array) ? expansion++->toArray()
                                              : copyRows(part.array, part.size, part.box));
  }
  return copies;
}

} // namespace vkern
