// Finds the numbers that stand for "no value here".
#pragma once

#include "measure/Comparison.h"
#include "runtime/Source.h"

#include <optional>

namespace vkern
{

struct FillRule
{
  /// Compared in the array's own type.
  std::vector<double> listed;

  /// Also take an evident sentinel: a repeated extreme of magnitude 1e20 or more, 1e10 times beyond
  /// every other value, those not all zero.
  bool findSentinels = true;
};

/// A fill value that the pieces of a floating array hold, if there is any. `comparison` gives the
/// range of each component, and the array is read only where that leaves room for one.
std::optional<double> findFillValue(const std::vector<std::shared_ptr<const Source>>& pieces,
  const Comparison& comparison, const FillRule& rule);

} // namespace vkern
