// What SurveyCpu.cxx gives to Survey.cxx.
#pragma once

#include "measure/Survey.h"
#include "runtime/Target.h"

namespace vkern
{

template <Target>
Survey surveyOn(const View& values, const std::vector<double>& fills);

} // namespace vkern
