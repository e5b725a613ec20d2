#include "core/Overlaps.h"

#include <set>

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
  std::vector<std::pair<Index, std::size_t>> starts(others.size());
  for (std::size_t other = 0; other < others.size(); ++other)
  {
    starts[other] = { others[other].origin[axis], other };
  }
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

double countOf(const Box& box)
{
  // The box around distant pieces may have more positions than an Index can count.
  return static_cast<double>(box.size[0]) * static_cast<double>(box.size[1]) *
    static_cast<double>(box.size[2]);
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
  Pairs pairs = overlapsBetween(boxes, boxes);
  const auto isTurned = [](const auto& pair) { return pair.first >= pair.second; };
  pairs.erase(std::remove_if(pairs.begin(), pairs.end(), isTurned), pairs.end());
  return pairs;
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
  if (whole.isEmpty() || countOf(whole) > 0x1p62)
  {
    return false;
  }
  Index uncovered = product(whole.size);
  for (const Box& box : boxes)
  {
    uncovered -= product(box.size);
  }
  return uncovered == 0;
}

} // namespace vkern
