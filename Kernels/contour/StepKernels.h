// Declares the kernel that runs a step for each of its items.
#pragma once

#include "contour/Job.h"
#include "exec/Dispatch.h"

namespace vkern::contour
{

template <Target>
void runStepOn(Step step, const Job& job, Index items, gpu::Stream stream);

} // namespace vkern::contour
