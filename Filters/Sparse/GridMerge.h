// Merges two sparse grids on all their pieces and ranks.
#pragma once

#include "Arrays/MissingValues.h"
#include "Sparse/EmptyVoxels.h"
#include "sparse/MapOperations.h"

namespace vkern
{

struct MergeSettings
{
  sparse::Overlay overlay;
  sparse::Operation operation;
  EmptyVoxels emptyVoxels;
  Backend backend;
  MissingValues* missing;
  bool mayGrow; // A union may widen the first grid to hold the other.
};

/// Merges the grids of `other` into the grids of `volume`. Collective.
void mergeGrids(const MergeSettings& settings, vtkDataObject* volume,
  const DistributedBlocks& grids, vtkDataObject* other, const DistributedBlocks& otherGrids,
  const Progress& progress);

} // namespace vkern
