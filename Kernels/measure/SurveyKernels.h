// What SurveyCpu.cxx and SurveyGpu.cu give to Survey.cxx.
#pragma once

#include "measure/Survey.h"
#include "runtime/Target.h"

namespace vkern
{

/// Takes equally many surveys of each component, one component's after the other's.
using TakeSurveys = std::function<void(const std::vector<Survey>&)>;

/// Calls `take` by the time the stage finishes.
template <Target>
void surveyOn(const Components& values, const Fills& fills, Stage& stage, const TakeSurveys& take);

} // namespace vkern
