// Finds the grids of which several ranks have a piece. The ranks write such a grid into one group
// of a .vkh5 file.
#pragma once

#include "Grid/DistributedBlocks.h"
#include "IO/Vkh5/Vkh5Array.h"

#include <map>

namespace vkern::vkh5
{

struct GridSubExtent
{
  Box wholePoints;
  std::array<SubExtent, 2> arrays; // of the points and of the cells
  std::array<double, 3> origin;    // of an image

  /// Tells whether the ghost arrays say more than where the ranks' pieces end.
  std::array<bool, 2> needsGhosts;
};

/// Returns an entry for each such piece on this rank. Partitions are grids of their own. Throws
/// InputError unless the pieces of each grid tile it and have the same arrays. Collective.
std::map<vtkDataSet*, GridSubExtent> subExtentsOf(vtkDataObject* volume, const Ranks& ranks);

} // namespace vkern::vkh5
