// Finds the one lattice on which several grids lie.
#pragma once

#include "Grid/DistributedBlocks.h"

#include <optional>
#include <vector>

namespace vkern
{

/// Returns what to add to each grid's extent to get indices on one lattice, or nothing if there is
/// no such lattice. On each axis, the lowest grid keeps its indices. `corners` are each grid's
/// points without its ghost layers. Collective.
std::optional<std::vector<Index3>> offsetsOnOneLattice(
  const DistributedBlocks& grids, const std::vector<Box>& corners);

} // namespace vkern
