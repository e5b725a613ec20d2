// Copies within host memory, on the calling thread.
#pragma once

#include "core/View.h"

namespace vkern
{

/// Copies past the caches, which suits memory that this core will not read again soon.
void copyBytes(void* to, const void* from, Index bytes);

/// Copies between host arrays of one shape. Stage::copy() also takes device arrays.
void copy(const Components& from, const Components& to);

} // namespace vkern
