#include "simd/Target.h"

namespace vkern
{
namespace
{

/// These are the features for which Highway compiles. Its own query would need its shared library,
/// which the HDF5 filter cannot count on.
Target widestTarget()
{
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2") &&
    __builtin_cpu_supports("fma") && __builtin_cpu_supports("aes") &&
    __builtin_cpu_supports("pclmul"))
  {
    return __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512cd")
      ? Target::Avx512
      : Target::Avx2;
  }
#endif
  return Target::Baseline;
}

Target& chosenTarget()
{
  static Target target = widestTarget();
  return target;
}

} // namespace

Target cpuTarget()
{
  return chosenTarget();
}

void limitCpuTarget(Target widest)
{
  chosenTarget() = std::min(widestTarget(), widest);
}

} // namespace vkern
