#pragma once

#include "Arrays/ArraySelection.h"

namespace vkern
{

/// Describes one execution of a filter.
struct Job
{
  /// The grids and the selected arrays lie in the output, and so may be changed.
  DistributedBlocks grids;
  std::vector<VolumeArray> arrays;
  Backend backend;
  Progress progress;
  Index valuesInAll = sumOf(arrays, &VolumeArray::valueCount);
  Index valuesBegun = 0;

  const Ranks& ranks() const { return grids.ranks(); }

  /// Returns a Progress for the work on `array`, as a part of the whole job's. Call it once for
  /// each array, in order.
  Progress progressOn(const VolumeArray& array)
  {
    valuesBegun += array.valueCount();
    return partOf(progress, valuesBegun - array.valueCount(), array.valueCount(), valuesInAll);
  }
};

} // namespace vkern
