// Lets an encoding reduce and project a volume without reading it tile by tile.
#pragma once

#include "reduce/Projection.h"

namespace vkern::reduce
{

/// Works on one volume, whose pieces lie on this rank, and runs on the CPU.
class Shortcut
{
public:
  Shortcut() = default;
  virtual ~Shortcut() = default;
  Shortcut(const Shortcut&) = delete;
  Shortcut& operator=(const Shortcut&) = delete;

  /// Returns sources in which each value of the volume occurs, which is all that a search for
  /// sentinels needs.
  virtual Sources distinctParts() const = 0;

  /// Returns a summary for each component. Places count from the volume's first voxel.
  virtual std::vector<Summary> summarize(const Fills& fills, const Bounds& range,
    const std::vector<double>& scales, const Progress& progress) const = 0;

  /// Projects as reduce::project() does, but skips the given fill values.
  virtual Alarms project(const ProjectionRequest& request, const Fills& fills, const Projected& to,
    const Progress& progress) const = 0;
};

/// Returns null if the volume is to be read tile by tile. sparse/reduce/ defines this function,
/// since only sparse grids have a shortcut.
std::shared_ptr<const Shortcut> shortcutFor(const Volume& volume);

} // namespace vkern::reduce
