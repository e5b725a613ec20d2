// Chooses the fill values of a result so that no true value passes for a missing one.
#pragma once

#include "core/Fills.h"
#include "source/Exchange.h"

namespace vkern
{

/// Takes a result on the host whose gaps hold `fills`. `isGap` has a byte for each of `values`,
/// which is not zero at the gaps. If a true value on any rank is among `fills`, or if `mustChange`,
/// the gaps become NaN or the largest value of an integer type. Returns the fill values that the
/// result then has. Collective.
Fills markGapsApart(const std::vector<View>& values, const std::vector<View>& isGap,
  ScalarType type, const Fills& fills, const Ranks& ranks, bool mustChange = false);

/// Writes a byte to `isFill` for each value, which tells whether the value is among `fills`.
/// Returns whether any value is.
bool findFills(const View& values, const Fills& fills, const View& isFill);

} // namespace vkern
