#include "measure/ValueRanges.h"

#include "measure/Comparison.h"

namespace vkern
{

void ValueRange::include(const ValueRange& other)
{
  all.include(other.all);
  finite.include(other.finite);
}

void ValueRanges::include(const ValueRanges& other)
{
  components.include(other.components);
  squaredMagnitude.include(other.squaredMagnitude);
}

void findRanges(const Components& values, Stage& stage, ValueRanges& result)
{
  // The comparison's kernels find ranges too, and the CPU's skip the errors of identical views.
  const auto found = std::make_shared<Comparison>();
  compare(values, values, {}, stage, *found);
  stage.onFinish([found, &result] { result = std::move(found->ranges); });
}

ValueRanges rangesOf(const Source& values)
{
  const Tiling tiles = tilesToRead(backendNear(values), values);
  return reduceTiles<ValueRanges>(backendNear(values), tiles.count(), {},
    [&](Index tile, Stage& stage, ValueRanges& ranges)
    { findRanges(values.read(tiles[tile], stage), stage, ranges); });
}

} // namespace vkern
