#include "Job.h"

#include "runtime/Error.h"

#include <vtkDataArray.h>

namespace vkern
{

Job::Job(std::vector<VolumeArray> arrays, Backend backend, Progress progress)
  : arrays_(std::move(arrays))
  , backend_(backend)
  , progress_(std::move(progress))
{
  if (backend == Backend::Gpu && !gpu::whyUnavailable().empty())
  {
    throw DeviceError(gpu::whyUnavailable());
  }
  for (const VolumeArray& array : arrays_)
  {
    valuesInAll_ += static_cast<double>(array.valueCount());
  }
}

Progress Job::progressOn(const ArrayPiece& piece)
{
  const auto values = static_cast<double>(piece.array->GetNumberOfValues());
  const double before = valuesBegun_;
  valuesBegun_ += values;
  Progress progress = [this, before, values](double share)
  { return progress_((before + share * values) / valuesInAll_); };
  if (!progress(0))
  {
    throw Aborted();
  }
  return progress;
}

} // namespace vkern
