#include "measure/FillValues.h"

#include <cmath>
#include <mutex>

namespace vkern
{
namespace
{

constexpr double kSmallestSentinel = 1e20;
constexpr double kSentinelGap = 1e10;

/// How often each suspect occurs in one component, and how large the other values get.
struct Census
{
  std::vector<double> suspects;
  std::size_t listedCount = 0; // the suspects after these are extremes
  std::vector<Index> counts;
  double largestOther = 0;
};

double inTypeOf(const Source& source, double value)
{
  return visitFloating(
    source.shape().type, [&](auto zero) -> double { return static_cast<decltype(zero)>(value); });
}

Census suspectsIn(const Source& source, const Interval& range, const FillRule& rule)
{
  Census census;
  for (const double listed : rule.listed)
  {
    const double value = inTypeOf(source, listed);
    if (value >= range.lowest && value <= range.highest)
    {
      census.suspects.push_back(value);
    }
  }
  census.listedCount = census.suspects.size();
  for (const double extreme : { range.lowest, range.highest })
  {
    if (rule.findSentinels && std::abs(extreme) >= inTypeOf(source, kSmallestSentinel))
    {
      census.suspects.push_back(extreme);
    }
  }
  census.counts.resize(census.suspects.size());
  return census;
}

template <class Scalar>
void count(const View& view, Census& census)
{
  for (Index row = 0; row < view.size[1] * view.size[2]; ++row)
  {
    const Scalar* values = view.at<Scalar>({ 0, row % view.size[1], row / view.size[1] });
    for (Index x = 0; x < view.size[0]; ++x)
    {
      const double value = values[x * view.stride[0]];
      const auto suspect = std::find(census.suspects.begin(), census.suspects.end(), value);
      if (suspect == census.suspects.end())
      {
        census.largestOther = std::max(census.largestOther, std::abs(value));
      }
      else
      {
        ++census.counts[suspect - census.suspects.begin()];
      }
    }
  }
}

std::optional<double> verdict(const Census& census)
{
  for (std::size_t i = 0; i < census.listedCount; ++i)
  {
    if (census.counts[i] > 0)
    {
      return census.suspects[i];
    }
  }
  // An extreme that occurs once is an ordinary value, which the other extreme must stand out from.
  double largestOther = census.largestOther;
  for (std::size_t i = census.listedCount; i < census.suspects.size(); ++i)
  {
    largestOther = std::max(largestOther, census.counts[i] == 1 ? std::abs(census.suspects[i]) : 0);
  }
  for (std::size_t i = census.listedCount; i < census.suspects.size(); ++i)
  {
    if (census.counts[i] > 1 && largestOther > 0 &&
      std::abs(census.suspects[i]) / kSentinelGap >= largestOther)
    {
      return census.suspects[i];
    }
  }
  return std::nullopt;
}

void addPiece(Census& total, const Census& blank, const Source& source, int component)
{
  std::mutex mutex;
  const Tiling tiles = tilesFor(Backend::Cpu, source.shape(), Source::kGrain);
  forEachTile(Backend::Cpu, tiles.count(), {},
    [&](Index tile, Stage& stage)
    {
      Census part = blank;
      const View view = source.read(tiles[tile], stage)[component];
      visitFloating(view.type, [&](auto zero) { count<decltype(zero)>(view, part); });
      const std::scoped_lock lock(mutex);
      total.largestOther = std::max(total.largestOther, part.largestOther);
      std::transform(part.counts.begin(), part.counts.end(), total.counts.begin(),
        total.counts.begin(), std::plus<>());
    });
}

} // namespace

std::optional<double> findFillValue(const std::vector<std::shared_ptr<const Source>>& pieces,
  const Comparison& comparison, const FillRule& rule)
{
  for (int component = 0; component < pieces.front()->shape().components; ++component)
  {
    const Census blank =
      suspectsIn(*pieces.front(), comparison.components[component].original, rule);
    if (blank.suspects.empty())
    {
      continue;
    }
    Census total = blank;
    for (const auto& piece : pieces)
    {
      addPiece(total, blank, *piece, component);
    }
    if (const std::optional<double> found = verdict(total))
    {
      return found;
    }
  }
  return std::nullopt;
}

} // namespace vkern
