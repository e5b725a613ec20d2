// Reductions and projections of sparse volumes, which visit only the active voxels and account for
// the background in closed form. They run on the CPU: the map lies on the host, and a core goes
// over it faster than it could be sent.
#pragma once

#include "reduce/Projection.h"
#include "sparse/BlockMap.h"

#include <optional>

namespace vkern::reduce
{

/// The volume as a map with one channel, if its pieces fill it, are sparse with one background and
/// have no blanks. Nothing, too, if so many voxels are active that the dense kernels are faster.
std::optional<sparse::BlockMap> sparseMapOf(const Volume& volume);

/// The active values and, if any voxel has it, the background: all that a search for sentinels
/// needs.
Sources distinctPartsOf(const sparse::BlockMap& map);

/// For each component. Places count from the volume's first.
std::vector<Summary> summarizeSparse(const sparse::BlockMap& map, const Volume& volume,
  const Fills& fills, const Bounds& range, const std::vector<double>& scales,
  const Progress& progress);

/// As project(), with the fill values given.
Alarms projectSparse(const sparse::BlockMap& map, const Volume& volume,
  const ProjectionRequest& request, const Fills& fills, const Projected& to,
  const Progress& progress);

} // namespace vkern::reduce
