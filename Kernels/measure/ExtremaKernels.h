// What SurveyCpu.cxx and SurveyGpu.cu give to Extrema.cxx.
#pragma once

#include "exec/Dispatch.h"
#include "measure/Extrema.h"

namespace vkern
{

/// Takes equally many surveys of each component, one component's after the other's.
using TakeExtrema = std::function<void(const std::vector<Extrema>&)>;

/// Calls `take` by the time the stage finishes.
template <Target>
void findExtremaOn(
  const Components& values, const Fills& fills, Stage& stage, const TakeExtrema& take);

} // namespace vkern
