#pragma once

#include "Grid/DistributedBlocks.h"

namespace vkern
{

/// Cuts the grids of `volume` down to `points`, with plain arrays, and empties those that have no
/// part in that. It counts on the lattice that they tile, or else in each one's extent.
void cropVolume(vtkDataObject* volume, const DistributedBlocks& grids, const Box& points,
  Backend backend, const Progress& progress);

} // namespace vkern
