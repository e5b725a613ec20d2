#pragma once

#include "exec/Dispatch.h"
#include "zfp/block/Parameters.h"

namespace vkern::zfp
{

/// Returns the length of the block that starts at bit `first`, as if no limit on its bits cut it
/// short. The block is not decoded. This exists only for the CPU's targets.
template <Target>
Index measureBlockOn(
  ScalarType type, const Parameters& parameters, const StreamWord* words, Index first);

} // namespace vkern::zfp
