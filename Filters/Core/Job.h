#pragma once

#include "Arrays/ArraySelection.h"
#include "exec/TileLoop.h"

namespace vkern
{

/// Describes one execution of a filter.
class Job
{
public:
  Job(DistributedBlocks grids, std::vector<VolumeArray> arrays, Backend backend, Progress progress);

  /// The grids and the selected arrays lie in the output, and so may be changed.
  const DistributedBlocks& grids() const { return grids_; }
  const Ranks& ranks() const { return grids_.ranks(); }
  const std::vector<VolumeArray>& arrays() const { return arrays_; }
  Backend backend() const { return backend_; }

  const Progress& progress() const { return progress_; }

  /// Returns a Progress for the work on `array`, as a part of the whole job's. Call it once for
  /// each array, in order.
  Progress progressOn(const VolumeArray& array);

private:
  DistributedBlocks grids_;
  std::vector<VolumeArray> arrays_;
  Backend backend_;
  Progress progress_;
  Index valuesInAll_ = 0;
  Index valuesBegun_ = 0;
};

} // namespace vkern
