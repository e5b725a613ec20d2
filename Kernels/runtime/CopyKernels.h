// What CopyCpu.cxx gives to View.cxx.
#pragma once

#include "runtime/Target.h"

namespace vkern
{

/// A memcpy that writes past the caches, which saves reading the destination first. memcpy itself
/// does so only for far more than a tile.
template <Target>
void streamBytesOn(void* to, const void* from, Index bytes);

} // namespace vkern
