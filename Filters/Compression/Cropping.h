#pragma once

#include "Grid/DistributedBlocks.h"

namespace vkern
{

/// Cuts the grids of `volume` down to `points`, with plain arrays, and empties the grids that lie
/// outside. `points` counts on the lattice that the grids tile, or else in each grid's extent.
/// Collective.
void cropVolume(vtkDataObject* volume, const DistributedBlocks& grids, const Box& points,
  Backend backend, const Progress& progress);

} // namespace vkern
