#pragma once

#include "core/Box.h"

namespace vkern
{

/// Returns how many more bytes this process can take: the least that the machine, its control
/// groups and its resource limits leave. Cached files count as free.
Index freeMemory();

} // namespace vkern
