// Moves parts of block maps to the ranks that need them.
#pragma once

#include "source/Exchange.h"
#include "sparse/BlockMap.h"

namespace vkern::sparse
{

/// Holds what a rank has of a sparse grid. All ranks list all held maps, in one order.
struct HeldMap
{
  RankBox place;
  std::optional<BlockMap> map{}; // on the host. Only its voxels in the place count
};

/// Returns, for each of `places` on this rank, all of the grid that lies in it, with every channel
/// that any map has. The entries of other places are empty, and all are if there is no map.
/// Collective.
std::vector<std::optional<BlockMap>> fetch(
  const std::vector<HeldMap>& held, const std::vector<RankBox>& places, const Ranks& ranks);

} // namespace vkern::sparse
