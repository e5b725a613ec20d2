#include "core/Overlaps.h"

#include <set>

#include <numeric>

namespace vkern
{
namespace
{

/// Returns the axis on which the boxes have the most distinct origins.
int axisToSweep(const std::vector<Box>& boxes)
{
  std::array<std::set<Index>, 3> starts;
  for (const Box& box : boxes)
  {
    for (int axis = 0; axis < 3; ++axis)
    {
      starts[axis].insert(box.origin[axis]);
    }
  }
  const auto hasFewer = [](const auto& a, const auto& b) { return a.size() < b.size(); };
  return static_cast<int>(
    std::max_element(starts.begin(), starts.end(), hasFewer) - starts.begin());
}

/// Calls `visit` with the indices of each box and of each of `others` that overlaps it and, on
/// `axis`, starts at least `minOffset` positions after it.
template <class Visit>
void forEachStartingIn(const std::vector<Box>& boxes, const std::vector<Box>& others, int axis,
  Index minOffset, Visit visit)
{
  auto starts = generated(
    others.size(), [&](std::size_t other) { return std::pair(others[other].origin[axis], other); });
  std::sort(starts.begin(), starts.end());
  for (std::size_t index = 0; index < boxes.size(); ++index)
  {
    const Box& box = boxes[index];
    for (auto next = std::lower_bound(
           starts.begin(), starts.end(), std::pair(box.origin[axis] + minOffset, std::size_t{ 0 }));
      next != starts.end() && next->first < box.end(axis); ++next)
    {
      if (!box.intersection(others[next->second]).isEmpty())
      {
        visit(index, next->second);
      }
    }
  }
}

} // namespace

Pairs overlapsBetween(const std::vector<Box>& first, const std::vector<Box>& second)
{
  const int axis = axisToSweep(first.size() > second.size() ? first : second);
  Pairs pairs;
  forEachStartingIn(
    first, second, axis, 0, [&](std::size_t a, std::size_t b) { pairs.emplace_back(a, b); });
  forEachStartingIn(
    second, first, axis, 1, [&](std::size_t b, std::size_t a) { pairs.emplace_back(a, b); });
  std::sort(pairs.begin(), pairs.end());
  return pairs;
}

Pairs overlapsAmong(const std::vector<Box>& boxes)
{
  return filtered(
    overlapsBetween(boxes, boxes), [](const auto& pair) { return pair.first < pair.second; });
}

std::vector<Box> without(const std::vector<Box>& boxes, const Box& hole)
{
  std::vector<Box> rest;
  for (Box box : boxes)
  {
    const Box common = box.intersection(hole);
    if (common.isEmpty())
    {
      rest.push_back(box);
      continue;
    }
    for (int axis = 2; axis >= 0; --axis)
    {
      for (const Box& side : { box.between(axis, box.origin[axis], common.origin[axis]),
             box.between(axis, common.end(axis), box.end(axis)) })
      {
        if (!side.isEmpty())
        {
          rest.push_back(side);
        }
      }
      box = box.between(axis, common.origin[axis], common.end(axis));
    }
  }
  return rest;
}

std::vector<Box> withoutAll(const std::vector<Box>& boxes, const std::vector<Box>& holes)
{
  return std::accumulate(holes.begin(), holes.end(), boxes, without);
}

Box roundedOut(const Box& box, Index grain)
{
  return boxSpanning([&](int axis)
    { return std::pair(box.origin[axis] & -grain, (box.end(axis) + grain - 1) & -grain); });
}

double realProduct(const Index3& size)
{
  return static_cast<double>(size[0]) * static_cast<double>(size[1]) * static_cast<double>(size[2]);
}

Box boundsOf(const std::vector<Box>& boxes)
{
  Box bounds;
  for (const Box& box : boxes)
  {
    bounds = box.isEmpty() ? bounds : bounds.boundingUnion(box);
  }
  return bounds;
}

bool fill(const std::vector<Box>& boxes, const Box& whole)
{
  // The box around distant pieces may have more positions than an Index can count.
  return !whole.isEmpty() && realProduct(whole.size) <= 0x1p62 &&
    sumOf(boxes, [](const Box& box) { return product(box.size); }) == product(whole.size);
}

} // namespace vkern
