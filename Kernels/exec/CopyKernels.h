// What CopyCpu.cxx and CopyGpu.cu give to Copy.cxx and Stage.cxx.
#pragma once

#include "exec/Dispatch.h"

namespace vkern
{

/// A memcpy that writes past the caches, which saves reading the destination first. memcpy itself
/// does so only for far more than a tile.
template <Target>
void streamBytesOn(void* to, const void* from, Index bytes);

/// Between views of one size and type in GPU memory. Defined only if gpu::kBuilt.
void copyOnGpu(View from, View to, gpu::Stream queue);

} // namespace vkern
