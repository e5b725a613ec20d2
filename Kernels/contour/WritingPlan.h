// Cuts the blocks of a surface into the batches in which its mesh is written.
#pragma once

#include "contour/Surface.h"

namespace vkern::contour
{

struct WritingPlan
{
  std::vector<std::vector<int>> batches; // runs of the blocks that have a patch
  Index deviceBytesPerBatch = 1;         // of the GPU's workspace, for the largest
};

WritingPlan planWriting(const Surface& surface);

} // namespace vkern::contour
