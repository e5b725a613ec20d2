#include "Core/Job.h"

namespace vkern
{

Job::Job(
  DistributedBlocks grids, std::vector<VolumeArray> arrays, Backend backend, Progress progress)
  : grids_(std::move(grids))
  , arrays_(std::move(arrays))
  , backend_(backend)
  , progress_(std::move(progress))
{
  for (const VolumeArray& array : arrays_)
  {
    valuesInAll_ += array.valueCount();
  }
}

Progress Job::progressOn(const VolumeArray& array)
{
  valuesBegun_ += array.valueCount();
  return partOf(progress_, valuesBegun_ - array.valueCount(), array.valueCount(), valuesInAll_);
}

} // namespace vkern
