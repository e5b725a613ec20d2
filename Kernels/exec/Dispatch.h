// Chooses the compilation of a kernel that suits its data.
#pragma once

#include "core/Error.h"
#include "exec/Gpu.h"
#include "simd/Target.h"

namespace vkern
{

/// Calls `kernel` with the TargetTag of the best target for data in `space`.
template <class Kernel>
void dispatch(Space space, Kernel&& kernel)
{
  if (space == Space::Host)
  {
    return dispatchOnCpu(kernel);
  }
  if constexpr (gpu::kBuilt)
  {
    return kernel(TargetTag<Target::Gpu>{});
  }
  throw DeviceError(gpu::whyUnavailable());
}

} // namespace vkern
