// Finds the overlaps between boxes, and subtracts boxes from each other.
#pragma once

#include "core/Box.h"
#include "core/Collections.h"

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
std::vector<Box> withoutAll(const std::vector<Box>& boxes, const std::vector<Box>& holes);

/// Returns the box that spans `rangeOn(axis)` on each axis, which is a pair of a start and an end.
template <class RangeOn>
Box boxSpanning(RangeOn rangeOn)
{
  const auto [x, y, z] = perAxis(rangeOn);
  return { { x.first, y.first, z.first },
    { x.second - x.first, y.second - y.first, z.second - z.first } };
}

/// Widens `box` to multiples of `grain`, which must be a power of two.
Box roundedOut(const Box& box, Index grain);

/// Returns product() as a double, for a size that may be too large to count.
double realProduct(const Index3& size);

/// Returns the smallest box that contains all the non-empty boxes.
Box boundsOf(const std::vector<Box>& boxes);

/// Returns whether `whole` is not empty and `boxes` cover it without a gap. The boxes must be
/// disjoint and lie inside `whole`.
bool fill(const std::vector<Box>& boxes, const Box& whole);

} // namespace vkern
