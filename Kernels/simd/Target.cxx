#include "simd/Target.h"

#include <hwy/targets.h>

namespace vkern
{

Target cpuTarget()
{
  static const std::int64_t supported = hwy::SupportedTargets();
  if (supported & HWY_AVX3)
  {
    return Target::Avx512;
  }
  return (supported & HWY_AVX2) ? Target::Avx2 : Target::Baseline;
}

} // namespace vkern
