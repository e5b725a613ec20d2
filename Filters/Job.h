#pragma once

#include "Volume.h"
#include "runtime/Pipeline.h"

namespace vkern
{

/// One run of a filter.
class Job
{
public:
  /// Throws DeviceError at once if the GPU is asked for and there is none.
  Job(std::vector<VolumeArray> arrays, Backend backend, Progress progress);

  /// The selected arrays. They lie in the output, and so may be replaced.
  const std::vector<VolumeArray>& arrays() const { return arrays_; }
  Backend backend() const { return backend_; }

  /// For the work on `piece`: reports its progress as part of the whole job's. Pieces go in order.
  Progress progressOn(const ArrayPiece& piece);

private:
  std::vector<VolumeArray> arrays_;
  Backend backend_;
  Progress progress_;
  double valuesInAll_ = 0;
  double valuesBegun_ = 0;
};

} // namespace vkern
