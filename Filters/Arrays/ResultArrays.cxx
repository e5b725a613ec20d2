#include "Arrays/ResultArrays.h"

#include "Arrays/MemoryLimit.h"
#include "Arrays/PlainArray.h"
#include "Arrays/vtkOnDemandArray.h"
#include "Grid/FillValues.h"

#include <vtkDataArray.h>

#include <cmath>

namespace vkern
{
namespace
{

// Smaller results reach the host sooner than anyone would notice.
constexpr Index kFewestResidentBytes = 1 << 20;

void fillWithMissing(const Components& array)
{
  visit(array.front().type,
    [&](auto zero)
    {
      auto missing = std::numeric_limits<decltype(zero)>::quiet_NaN(); // zero for integers
      copy(Components(array.size(), { &missing, array.front().type, array.front().size }), array);
    });
}

} // namespace

ResultArrays::ResultArrays(const Shape& shape, std::vector<RankBox> places, Space space)
  : shape_(shape)
  , places_(std::move(places))
  , memory_(places_.size())
{
  const bool isSingle =
    std::count_if(places_.begin(), places_.end(), std::mem_fn(&RankBox::isHere)) == 1;
  for (std::size_t index = 0; index < places_.size(); ++index)
  {
    RankBox& place = places_[index];
    if (!place.isHere())
    {
      continue;
    }
    const Shape own = shape.withSize(place.box.size);
    const bool isInside = Box{ {}, shape.size }.contains(place.box);
    requireExpandable("The result", own);
    if (space == Space::Device && isSingle && isInside && own.bytes() >= kFewestResidentBytes)
    {
      resident_ = Resident::create(own, Resident::Kind::Result);
    }
    if (resident_)
    {
      inUse_ = resident_->current();
      place.values = inUse_->views();
      continue;
    }
    memory_[index] = allocate(own.bytes());
    place.values = interleaved(memory_[index].get(), own);
    if (!isInside)
    {
      fillWithMissing(place.values);
    }
  }
}

ResultArrays ResultArrays::computed(reduce::Operation operation, const Shape& shape,
  const std::vector<RankBox>& places, Space space, const Ranks& ranks,
  const std::function<ValueRanges(const ResultArrays&)>& compute)
{
  const auto computeAs = [&](ScalarType type)
  {
    ResultArrays result({ type, shape.size, shape.components }, places, space);
    result.measure(compute(result));
    return result;
  };
  ResultArrays result = computeAs(shape.type);
  const bool staysInRange = operation == reduce::Operation::Min ||
    operation == reduce::Operation::Max || operation == reduce::Operation::Mean;
  if (shape.type != ScalarType::Float32 || staysInRange ||
    !ranks.any(result.exceedsFloat(&ValueRange::all)))
  {
    return result;
  }
  // The infinities may also be the input's own.
  ResultArrays wide = computeAs(ScalarType::Float64);
  return std::move(ranks.any(wide.exceedsFloat(&ValueRange::finite)) ? wide : result);
}

void ResultArrays::measure(const ValueRanges& measured)
{
  ranges_.assign(places_.size(), measured);
  forEachTile(Backend::Cpu, static_cast<Index>(places_.size()), {},
    [&](Index index, Stage& /*stage*/)
    {
      if (places_[index].isHere() && measured.components.empty())
      {
        const PlainSource values(places_[index].values);
        ranges_[index] = rangesOf(values);
      }
    });
}

bool ResultArrays::exceedsFloat(Interval ValueRange::* range) const
{
  Interval all;
  for (const ValueRange& component : combined(ranges_).components)
  {
    all.include(component.*range);
  }
  return all.lowest <= all.highest &&
    std::isinf(static_cast<float>(std::max(-all.lowest, all.highest)));
}

std::vector<vtkSmartPointer<vtkDataArray>> ResultArrays::release(
  const std::string& name, vtkDataArray* like, const Fills& fills)
{
  if (ranges_.empty())
  {
    measure({});
  }
  const auto labels = newEmptyArray(vtkTypeOf(shape_.type, like), name);
  labels->CopyComponentNames(like);
  setFillValues(labels, fills);

  std::vector<vtkSmartPointer<vtkDataArray>> arrays(places_.size());
  for (std::size_t index = 0; index < places_.size(); ++index)
  {
    if (memory_[index])
    {
      arrays[index] = newPlainArray(labels, shapeOf(places_[index].values),
        std::move(memory_[index]), std::move(ranges_[index]));
    }
    else if (places_[index].isHere())
    {
      arrays[index] = newOnDemandArray(resident_, std::move(ranges_[index]), labels, Backend::Auto);
    }
  }
  return arrays;
}

} // namespace vkern
