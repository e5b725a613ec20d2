// Reduces and projects sparse volumes. These functions visit only the active voxels and account for
// the background in closed form. They run on the CPU: the map lies on the host, and a core goes
// over it faster than it could be sent.
#pragma once

#include "reduce/Projection.h"
#include "sparse/BlockMap.h"

#include <optional>

namespace vkern::reduce
{

/// Returns the volume as a map with one channel, if its pieces fill it, are sparse with one
/// background and have no blanks. Returns nothing otherwise, or if so many voxels are active that
/// the dense kernels are faster.
std::optional<sparse::BlockMap> sparseMapOf(const Volume& volume);

/// Returns the active values and, if any voxel has it, the background: all that a search for
/// sentinels needs.
Sources distinctPartsOf(const sparse::BlockMap& map);

/// Returns a summary for each component. Places count from the volume's first voxel.
std::vector<Summary> summarizeSparse(const sparse::BlockMap& map, const Volume& volume,
  const Fills& fills, const Bounds& range, const std::vector<double>& scales,
  const Progress& progress);

/// Projects as project() does, but skips the given fill values.
Alarms projectSparse(const sparse::BlockMap& map, const Volume& volume,
  const ProjectionRequest& request, const Fills& fills, const Projected& to,
  const Progress& progress);

} // namespace vkern::reduce
