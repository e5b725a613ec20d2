// What boxes have in common, and what is left of them.
#pragma once

#include "core/Box.h"

#include <vector>

namespace vkern
{

using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

/// The indices of each box of `first` and each of `second` that overlap, in order.
Pairs overlapsBetween(const std::vector<Box>& first, const std::vector<Box>& second);

/// Each pair of boxes that overlap, in order, with the lower index first.
Pairs overlapsAmong(const std::vector<Box>& boxes);

/// What is left of `boxes` without `hole`, in disjoint boxes.
std::vector<Box> without(const std::vector<Box>& boxes, const Box& hole);

/// The smallest box around those that are not empty.
Box boundsOf(const std::vector<Box>& boxes);

/// Whether disjoint boxes leave no gap in `whole`, which holds them all and is not empty.
bool fill(const std::vector<Box>& boxes, const Box& whole);

} // namespace vkern
