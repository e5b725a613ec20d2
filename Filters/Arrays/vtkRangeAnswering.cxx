#include "Arrays/vtkRangeAnswering.h"

#include <cmath>

namespace vkern
{

bool answerFromMeasured(
  const ValueRanges& measured, vtkIdType tuples, const RangeQuery& query, double* ranges)
{
  const auto isSkipped = [&](unsigned char flags) { return flags & query.ghostsToSkip; };
  if (measured.components.empty() ||
    (query.ghosts && std::any_of(query.ghosts, query.ghosts + tuples, isSkipped)))
  {
    return false;
  }
  // VTK has rules of its own for ranges without values.
  if (query.isOfMagnitude)
  {
    const Interval& squares =
      query.isFinite ? measured.squaredMagnitude.finite : measured.squaredMagnitude.all;
    ranges[0] = std::sqrt(squares.lowest);
    ranges[1] = std::sqrt(squares.highest);
    return std::isfinite(ranges[0]);
  }
  for (const ValueRange& component : measured.components)
  {
    const Interval& range = query.isFinite ? component.finite : component.all;
    if (!(range.lowest <= range.highest))
    {
      return false;
    }
    *ranges++ = range.lowest;
    *ranges++ = range.highest;
  }
  return true;
}

} // namespace vkern
