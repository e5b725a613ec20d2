#pragma once

#include "exec/Dispatch.h"
#include "zfp/block/Parameters.h"

namespace vkern::zfp
{

/// The length of the block that starts at bit `first`, as if no limit on its bits cut it short. It
/// is not decoded. For the CPU's targets.
template <Target>
Index measureBlockOn(
  ScalarType type, const Parameters& parameters, const StreamWord* words, Index first);

} // namespace vkern::zfp
