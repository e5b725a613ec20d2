// Declares the kernels of BrickRangesCpu.cxx and BrickRangesGpu.cu.
#pragma once

#include "exec/Dispatch.h"
#include "measure/ValueRanges.h"

namespace vkern
{

inline constexpr int kLogOfBrickValues = 12;

struct BrickJob
{
  View values; // which start at a brick, without the array's axes of length one
  int logOfSide;
  Index count;
  Interval* ranges; // of the bricks, with x fastest
};

template <Target>
void measureBricksOn(const BrickJob& job, gpu::Stream stream);

} // namespace vkern
