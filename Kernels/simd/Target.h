// Kernels are written once and compiled for each target: the GPU, and each CPU instruction set. A
// kernel is a function template over Target, and each compilation defines the specialisation for
// its own target.
#pragma once

#include "core/View.h"

namespace vkern
{

enum class Target : std::uint8_t
{
  Baseline,
  Avx2,
  Avx512,
  Gpu
};

/// Returns the target with the widest instruction set that this CPU supports.
Target cpuTarget();

/// Holds the CPU to a narrower target, for tests. No kernel may be running.
void limitCpuTarget(Target widest);

template <Target Value>
using TargetTag = std::integral_constant<Target, Value>;

/// Calls `kernel` with the TargetTag of cpuTarget().
template <class Kernel>
void dispatchOnCpu(Kernel&& kernel)
{
#ifdef __x86_64__
  if (cpuTarget() == Target::Avx512)
  {
    return kernel(TargetTag<Target::Avx512>{});
  }
  if (cpuTarget() == Target::Avx2)
  {
    return kernel(TargetTag<Target::Avx2>{});
  }
#endif
  return kernel(TargetTag<Target::Baseline>{});
}

} // namespace vkern
