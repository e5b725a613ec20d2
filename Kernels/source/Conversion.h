// Arrays as another type, which they are converted to on the host, tile by tile.
#pragma once

#include "source/Source.h"

namespace vkern
{

/// Between host arrays of one size, one of them of a type that ZFP codes. Integers keep their top
/// bit on top, and floating values must be whole and in range.
void convert(const Components& from, const Components& to);

/// `source` as `type`, with NaN for its blanks. It is `source` itself if that changes nothing.
std::shared_ptr<const Source> converted(
  std::shared_ptr<const Source> source, ScalarType type, Blanks blanks = {});

} // namespace vkern
