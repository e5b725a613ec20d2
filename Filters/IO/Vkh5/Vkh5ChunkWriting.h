// Has all ranks write their chunks into a .vkh5 file at the same time.
#pragma once

#include "IO/Vkh5/Vkh5Object.h"
#include "ranks/Ranks.h"

namespace vkern::vkh5
{

/// Only the first rank gives the merged `datasets`, whose `chunks` are filled in, and the place
/// from which on to write. Returns the end of the last chunk. Collective.
Index writeChunks(const std::string& path, Index first, const std::vector<Object*>& datasets,
  const Plan& plan, bool isDurable, const Progress& progress, const Ranks& ranks);

} // namespace vkern::vkh5
