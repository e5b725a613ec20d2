// Brings all points of a block to one rank, so that they are binned as on one.
#pragma once

#include "ranks/Ranks.h"
#include "sparse/MapOperations.h"

namespace vkern::sparse
{

/// Cuts the domain into slabs of whole blocks with about equally many points, one for each rank,
/// and gives this rank's. Each of `rows` has a tuple for each point, and is replaced by those of
/// all ranks' points in the slab. They come rank by rank, unless the last row `isOrder`: then that
/// holds Index, by which they are sorted.
Box routePoints(const Points& points, const BlockLayout& layout, const std::vector<Channel*>& rows,
  bool isOrder, const Ranks& ranks);

} // namespace vkern::sparse
