#include "vtkRangeAnswering.h"

#include <cmath>

namespace vkern
{

bool answerFromMeasured(
  const Comparison& measured, vtkIdType tuples, const RangeQuery& query, double* ranges)
{
  const auto isSkipped = [&](unsigned char flags) { return flags & query.ghostsToSkip; };
  if (measured.components.empty() || !measured.isOriginalFinite() ||
    (query.ghosts && std::any_of(query.ghosts, query.ghosts + tuples, isSkipped)))
  {
    return false;
  }
  if (query.isOfMagnitude)
  {
    ranges[0] = std::sqrt(measured.squaredMagnitude.lowest);
    ranges[1] = std::sqrt(measured.squaredMagnitude.highest);
    return std::isfinite(ranges[1]); // VTK has rules of its own for squares that overflow
  }
  for (const ComponentComparison& component : measured.components)
  {
    *ranges++ = component.decoded.lowest;
    *ranges++ = component.decoded.highest;
  }
  return true;
}

} // namespace vkern
