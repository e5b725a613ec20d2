// Declares the kernels of ExtremaCpu.cxx and ExtremaGpu.cu.
#pragma once

#include "exec/Dispatch.h"
#include "measure/Extrema.h"

namespace vkern
{

/// Includes each component's values in its entry of `extrema` by the time the stage finishes.
template <Target>
void findExtremaOn(const Components& values, const Fills& fills, Stage& stage, Extrema* extrema);

} // namespace vkern
