// Replaces the grids of a lattice by coarser ones.
#pragma once

#include "Arrays/MissingValues.h"
#include "Core/Job.h"
#include "Viewing/Lattice.h"

namespace vkern
{

/// Says how a lattice becomes a coarser one. The coarse lattice has a point for each cube of
/// points, whichever arrays there are, since VTK asks for its extent before it has any.
struct Coarsening
{
  Index factor;
  std::optional<reduce::Operation> operation; // none for samples

  /// Is true if the coarse points are corners of cubes of cells, and not centres of cubes of
  /// points.
  bool followsCells = false;

  /// These take the number of points on each axis.
  downsample::Request forArrays(const Index3& points, bool onCells) const;
  downsample::Request forPositions(const Index3& points) const;
};

/// Downsamples the job's arrays, which all grids of the lattice must have. A grid that is left
/// without cells is emptied. Collective.
void downsampleGrids(
  const Lattice& lattice, Coarsening coarsening, Job& job, MissingValues& missing);

} // namespace vkern
