#pragma once

#include "core/Box.h"

namespace vkern
{

/// Returns the most bytes that this process could ever hold: the least that the machine, its
/// control groups and its resource limits allow.
Index totalMemory();

/// Returns how many more bytes those limits leave now. Cached files count as free.
Index freeMemory();

} // namespace vkern
