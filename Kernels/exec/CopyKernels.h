// Declares the kernels of CopyCpu.cxx and CopyGpu.cu.
#pragma once

#include "exec/Dispatch.h"

namespace vkern
{

/// Copies as memcpy does, but writes past the caches, which saves reading the destination first.
/// memcpy itself does so only for far more than a tile.
template <Target>
void streamBytesOn(void* to, const void* from, Index bytes);

/// Copies between views of one size and type in GPU memory. It is defined only if gpu::kBuilt.
void copyOnGpu(View from, View to, gpu::Stream queue);

} // namespace vkern
