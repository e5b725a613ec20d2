// ZFP codes four types. Arrays of the others are converted on the host, tile by tile.
#pragma once

#include "runtime/Source.h"

namespace vkern::zfp
{

/// Integers are coded as integers of 32 or 64 bits without loss, and else as floating values.
ScalarType codedTypeOf(ScalarType type, bool isLossless);

/// Between host arrays of one size, one of them of a coded type. Integers keep their top bit on
/// top, and floating values must be whole and in range.
void convert(const Components& from, const Components& to);

/// `source` as `type`, with NaN for its blanks. It is `source` itself if that changes nothing.
std::shared_ptr<const Source> converted(
  std::shared_ptr<const Source> source, ScalarType type, Blanks blanks = {});

} // namespace vkern::zfp
