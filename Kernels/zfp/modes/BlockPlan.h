// Decides how ZFP codes each component of an array, from a request and from the array's values.
#pragma once

#include "encoding/Request.h"
#include "measure/Extrema.h"
#include "zfp/storage/CompressedArray.h"

namespace vkern::zfp
{

/// Returns ZFP's own settings for one of its four modes.
Parameters parametersOf(Mode mode, double parameter, ScalarType type, int dims);

struct BlockPlan
{
  /// Returns whether the plan depends on `integerRanges`.
  static bool needsRanges(const Request& request, ScalarType type);

  /// The ranges are those of each component, with its missing values.
  BlockPlan(const Request& request, ScalarType type, std::vector<Extrema> ranges);

  ErrorGuarantee guaranteeOf(int component) const;
  std::vector<Coding> codingsOf(const Shape& shape) const;

  Mode mode;
  double parameter;
  ScalarType type;
  std::vector<Extrema> integerRanges;
  bool isLossless;
  ScalarType codedType;
  Fills fills;
};

} // namespace vkern::zfp
