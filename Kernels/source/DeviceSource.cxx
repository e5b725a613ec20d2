#include "source/DeviceSource.h"

#include "core/Error.h"

namespace vkern
{

DeviceSource::DeviceSource(const void* values, const Shape& shape, gpu::Stream producer)
  : PlainSource(interleaved(const_cast<void*>(values), shape, Space::Device))
  , producer_(producer)
{
  if constexpr (gpu::kBuilt)
  {
    gpu::adopt(values, producer);
    return;
  }
  throw DeviceError(gpu::whyUnavailable());
}

void waitFor(const Source& source)
{
  if constexpr (gpu::kBuilt)
  {
    if (const auto* refilled = dynamic_cast<const DeviceSource*>(&source))
    {
      gpu::synchronize(refilled->producer_);
    }
  }
}

} // namespace vkern
