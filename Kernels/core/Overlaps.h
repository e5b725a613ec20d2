// Finds the overlaps between boxes, and subtracts boxes from each other.
#pragma once

#include "core/Box.h"

#include <vector>

namespace vkern
{

using Pairs = std::vector<std::pair<std::size_t, std::size_t>>;

/// Returns the sorted index pairs (i, j) for which `first[i]` overlaps `second[j]`.
Pairs overlapsBetween(const std::vector<Box>& first, const std::vector<Box>& second);

/// Returns the sorted index pairs (i, j), with i < j, for which `boxes[i]` overlaps `boxes[j]`.
Pairs overlapsAmong(const std::vector<Box>& boxes);

/// Subtracts `hole` from each box, and returns what remains of each as disjoint boxes.
std::vector<Box> without(const std::vector<Box>& boxes, const Box& hole);

/// Returns the smallest box that contains all the non-empty boxes.
Box boundsOf(const std::vector<Box>& boxes);

/// Returns whether `whole` is not empty and `boxes` cover it without a gap. The boxes must be
/// disjoint and lie inside `whole`.
bool fill(const std::vector<Box>& boxes, const Box& whole);

} // namespace vkern
