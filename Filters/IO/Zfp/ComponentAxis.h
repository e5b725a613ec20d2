// Tells vectors from time steps where a file gives its axes no names.
#pragma once

#include "core/Box.h"
#include "core/Collections.h"

namespace vkern
{

/// Returns whether the fastest axis of an array with four axes or more holds components. That is so
/// if it is as long as a vector, or as long as a tensor and shorter than all `others`.
inline bool looksLikeComponents(Index length, const std::vector<Index>& others)
{
  const bool isTensor = length == 4 || length == 6 || length == 9;
  return length == 2 || length == 3 ||
    (isTensor && allOf(others, [&](Index other) { return other > length; }));
}

} // namespace vkern
