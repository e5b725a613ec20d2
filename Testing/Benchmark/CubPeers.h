// CUB's device algorithms on float32 in GPU memory. Each waits for its work.
#pragma once

#include "core/Box.h"

namespace vkern::benchmark
{

/// Returns the sum to the host, as a reduction does.
float sumWithCub(const float* values, Index count);
void scanWithCub(const float* values, float* sums, Index count);

} // namespace vkern::benchmark
