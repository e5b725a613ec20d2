// Reduces and projects sparse volumes. This visits only the active voxels and accounts for the
// background in closed form. It runs on the CPU: the map lies on the host, and a core goes over it
// faster than it could be sent.
#pragma once

#include "reduce/Shortcut.h"
#include "sparse/BlockMap.h"

namespace vkern::reduce
{

class SparseShortcut : public Shortcut
{
public:
  /// The pieces must fill the volume, be sparse with one background, and have no blanks.
  explicit SparseShortcut(const Volume& volume);

  Sources distinctParts() const override;
  std::vector<Summary> summarize(const Fills& fills, const Bounds& range,
    const std::vector<double>& scales, const Progress& progress) const override;
  Alarms project(const ProjectionRequest& request, const Fills& fills, const Projected& to,
    const Progress& progress) const override;

private:
  Volume volume_;
  sparse::BlockMap map_; // with one channel
};

} // namespace vkern::reduce
