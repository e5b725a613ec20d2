// Moves parts of block maps to the ranks that need them.
#pragma once

#include "source/Exchange.h"
#include "sparse/BlockMap.h"

namespace vkern::sparse
{

/// What a rank has of a sparse grid. All ranks list all of them, in one order.
struct HeldMap
{
  Place place;
  std::optional<BlockMap> map{}; // on the host. Only its voxels in the place count
};

/// For each of `places` that is here, all of the grid that lies in it, with every channel that any
/// map has. Nothing for the others, or if there is no map at all.
std::vector<std::optional<BlockMap>> fetch(
  const std::vector<HeldMap>& held, const std::vector<Place>& places, const Ranks& ranks);

} // namespace vkern::sparse
