#pragma once

#include "core/Box.h"

namespace vkern
{

/// Tells from the slabs that have been coded whether the rest will fit into memory.
class SizeForecast
{
public:
  explicit SizeForecast(Index points)
    : pointsLeft_(static_cast<double>(points))
  {
  }

  /// Takes the points of one more slab, and the bytes of all slabs so far. The slabs should be
  /// spread over the volume. Throws InputError once it is all but certain that the rest will not
  /// fit.
  void add(Index points, Index storedBytes);

private:
  double pointsLeft_;
  double stored_ = 0;

  // Of the slabs' bytes per point.
  double slabs_ = 0;
  double sum_ = 0;
  double squares_ = 0;
};

} // namespace vkern
