// The one cache in host memory, for chunks that were read from files and slabs that were expanded.
#pragma once

#include "exec/Cache.h"

namespace vkern
{

/// Costs are bytes. The budget is VOLUMEKERNELS_CACHE_MEMORY mebibytes, or else a quarter of this
/// rank's share of the memory that would be free without the cache, and at most 8 GiB.
Cache& hostCache();

} // namespace vkern
