// What SurveyCpu.cxx gives to Survey.cxx.
#pragma once

#include "measure/Survey.h"
#include "runtime/Target.h"

namespace vkern
{

template <Target>
std::vector<Survey> surveyOn(const Components& values, const Fills& fills);

} // namespace vkern
