// Brings all points of a block to one rank, so that they are binned as on one.
#pragma once

#include "ranks/Ranks.h"
#include "sparse/MapOperations.h"

namespace vkern::sparse
{

/// Cuts the domain into slabs of whole blocks with about equally many points, one for each rank,
/// and returns this rank's slab. Each of `rows` has a tuple for each point, and is replaced by the
/// tuples of all ranks' points in the slab. They come rank by rank, unless `isOrder` is set: then
/// the last row holds Index values, by which they are sorted. Collective.
Box routePoints(const Points& points, const BlockLayout& layout, const std::vector<Channel*>& rows,
  bool isOrder, const Ranks& ranks);

} // namespace vkern::sparse
