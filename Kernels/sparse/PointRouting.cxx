#include "sparse/PointRouting.h"

#include "sparse/Locator.h"

#include <numeric>

namespace vkern::sparse
{
namespace
{

constexpr Index kSamplesPerRank = 64;
constexpr Index kPointsPerTile = 1 << 16;

/// Where each rank's slab starts, and last where the domain ends.
std::vector<Index> startsOfSlabs(
  const Points& points, const BlockLayout& layout, int axis, const Ranks& ranks)
{
  const Locator locator(points);
  const Index step =
    std::max<Index>(ranks.sum(points.count()) / (kSamplesPerRank * ranks.count()), 1);
  std::vector<Index> sample;
  for (Index point = 0; point < points.count(); point += step)
  {
    if (Index3 voxel; locator.locate(point, voxel) && holds(layout.domain, voxel))
    {
      sample.push_back(layout.blockOf(voxel)[axis] * layout.side());
    }
  }
  sample = ranks.allGatherV(sample);
  std::sort(sample.begin(), sample.end());
  std::vector<Index> starts(ranks.count() + 1, layout.domain.end(axis));
  starts.front() = layout.domain.origin[axis];
  for (int rank = 1; rank < ranks.count() && !sample.empty(); ++rank)
  {
    starts[rank] = std::max(sample[sample.size() * rank / ranks.count()], starts.front());
  }
  return starts;
}

/// Puts the tuples of the listed points one after the other.
void pick(const Channel& row, const std::vector<Index>& listed, void* picked)
{
  const Index bytes = row.format.shapeOf(1).bytes();
  forEachRange(Backend::Cpu, static_cast<Index>(listed.size()), kPointsPerTile, {},
    [&](Index first, Index end, Stage& /*stage*/)
    {
      for (Index item = first; item < end; ++item)
      {
        std::copy_n(row.values.data() + listed[item] * bytes, bytes,
          static_cast<std::byte*>(picked) + item * bytes);
      }
    });
}

void sortBy(const Channel& order, const std::vector<Channel*>& rows)
{
  const View keys = order.views().front();
  std::vector<Index> listed(keys.size[0]);
  std::iota(listed.begin(), listed.end(), 0);
  std::sort(listed.begin(), listed.end(),
    [key = keys.at<Index>({})](Index a, Index b) { return key[a] < key[b]; });
  for (Channel* row : rows)
  {
    const Channel sorted = Channel::allocate(row->format, Space::Host, keys.size[0]);
    pick(*row, listed, sorted.values.data());
    *row = sorted;
  }
}

} // namespace

Box routePoints(const Points& points, const BlockLayout& layout, const std::vector<Channel*>& rows,
  bool isOrder, const Ranks& ranks)
{
  const Index3& size = layout.domain.size;
  const int axis = static_cast<int>(size.rend() - std::max_element(size.rbegin(), size.rend())) - 1;
  const std::vector<Index> starts = startsOfSlabs(points, layout, axis, ranks);
  const Locator locator(points);
  std::vector<std::vector<Index>> listed(ranks.count());
  for (Index point = 0; point < points.count(); ++point)
  {
    if (Index3 voxel; locator.locate(point, voxel) && holds(layout.domain, voxel))
    {
      listed[std::upper_bound(starts.begin(), starts.end(), voxel[axis]) - starts.begin() - 1]
        .push_back(point);
    }
  }

  for (Channel* row : rows)
  {
    std::vector<Message> toEach;
    for (const std::vector<Index>& own : listed)
    {
      pick(*row, own,
        toEach.emplace_back(row->format.shapeOf(static_cast<Index>(own.size())).bytes()).data());
    }
    std::vector<Message> fromEach = ranks.exchange(std::move(toEach));
    row->values = { Space::Host, sumOf(fromEach, &Message::size) };
    std::byte* next = row->values.data();
    for (Message& message : fromEach)
    {
      next = std::copy_n(message.data(), message.size(), next);
    }
  }
  requireBinnable(rows.front()->views().front().size[0]);
  if (isOrder)
  {
    sortBy(Channel(*rows.back()), rows);
  }
  return layout.domain.between(axis, starts[ranks.rank()], starts[ranks.rank() + 1]);
}

} // namespace vkern::sparse
