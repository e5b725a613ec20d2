// Declares the kernels of ProjectionCpu.cxx and ProjectionGpu.cu.
#pragma once

#include "exec/Dispatch.h"
#include "exec/Stage.h"
#include "reduce/Lines.h"

namespace vkern::reduce
{

/// Folds each line into its result, or else into its state.
template <Target>
void projectOn(const Lines& lines, Stage& stage);

/// Folds the chunks' states of each line into its result. It reads no values.
template <Target>
void projectChunksOn(const Lines& lines, const Chunks& chunks, Stage& stage);

} // namespace vkern::reduce
