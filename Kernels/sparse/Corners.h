// Turns active cells into a mesh in which neighbours share their corners.
#pragma once

#include "sparse/Topology.h"

namespace vkern::sparse
{

/// Returns the points at the corners of the active cells, among `pointCounts` from the domain's
/// origin on. Both topologies lie on the host.
Topology cornersOf(const Topology& cells, const Index3& pointCounts, Backend backend);

/// Writes, for each cell of the run in turn, the places in `corners` of the points that `steps`
/// lead to from it. A step is 0 or 1 on each axis.
void connect(const Topology& cells, const Span& run, const Topology& corners,
  const std::vector<Index3>& steps, Index* places);

} // namespace vkern::sparse
