#include "pyramid/Planning.h"

#include "measure/SlabStatistics.h"
#include "source/JoinedSource.h"

#include <atomic>
#include <cmath>

namespace vkern::pyramid
{
namespace
{

// With ProtectSmallValues, a value may be off by this many times the relative bound of itself.
constexpr double kProtectedShare = 100;

// Labels beyond this are coded through palettes alone.
constexpr double kLargestShortLabel = 0x1p40;

bool keepsIntegers(const Request& request)
{
  return !request.lossyIntegers || !request.isBounded();
}

/// Returns the bound of a relative Error Bound. Besides the outliers, the range leaves out the
/// lowest and the highest value, either of which may be a fill value near the others.
double relativeBoundOf(Extrema extrema, const Distribution& distribution, double share)
{
  extrema.aboveLowest = std::max(extrema.aboveLowest, distribution.lowest);
  extrema.belowHighest = std::min(extrema.belowHighest, distribution.highest);
  return extrema.shareOfInnerRange(share);
}

/// Returns whether three in four values equal the one before them. They must have 64 bits.
/// Collective.
bool haveLongRuns(const Sources& values, const Ranks& ranks)
{
  std::atomic<Index> surplus{ 0 };
  const auto addRow = [&](const std::uint64_t* row, Index stride, auto, auto, Index length)
  {
    Index ofRow = 0;
    for (Index x = 1; x < length; ++x)
    {
      ofRow += row[x * stride] == row[(x - 1) * stride] ? 1 : -3;
    }
    surplus += ofRow;
  };
  for (const auto& source : values)
  {
    const Tiling tiles = tilesToRead(Backend::Cpu, *source);
    forEachTile(Backend::Cpu, tiles.count(), {},
      [&](Index tile, Stage& stage)
      {
        for (const View& view : source->read(tiles[tile], stage))
        {
          forEachRow<std::uint64_t, std::uint64_t>(view, view, addRow);
        }
      });
  }
  return ranks.sum(surplus) > 0;
}

Limits limitsOf(const Statistics& statistics, int component, const Request& request)
{
  const Distribution& distribution = statistics.distributions[component];
  Limits limits{ distribution.lowest, distribution.highest, 0, statistics.fills };
  append(limits.fills, distribution.plateaus);
  limits.fills.resize(std::min<std::size_t>(limits.fills.size(), kMaxFills));
  limits.smallestMagnitude = distribution.smallestMagnitude;
  limits.noiseFloor = request.noiseFloor;
  limits.isWhole = keepsIntegers(request) ? distribution.isWhole : !isFloating(statistics.type);
  if (limits.isWhole && keepsIntegers(request))
  {
    limits.needsPalettes = statistics.hasLongLabels;
    return limits;
  }
  limits.roundsAlone = statistics.roundsAlone;
  if (request.mode == Mode::PointwiseBound)
  {
    limits.share = request.parameter;
    limits.bound = std::max(std::min(limits.share * std::max(-limits.lowest, limits.highest),
                              std::numeric_limits<double>::max()),
      limits.noiseFloor);
    return limits;
  }
  limits.bound = request.isRelative
    ? relativeBoundOf(statistics.extrema[component], distribution, request.parameter)
    : request.parameter;
  if (request.isRelative && request.protectsSmallValues)
  {
    limits.share = kProtectedShare * request.parameter;
    limits.isShareOfBlock = !limits.roundsAlone && !distribution.hasOneSign;
  }
  return limits;
}

} // namespace

bool serves(const Request& request, ScalarType type)
{
  return request.isBounded() ||
    (sizeOf(type) <= 2 && (request.mode == Mode::Lossless || !request.lossyIntegers));
}

DistributionRequest distributionsFor(const Request& request, ScalarType type, bool roundsAlone)
{
  const bool areIntegers = !isFloating(type);
  const bool boundsEachValue = request.mode == Mode::PointwiseBound ||
    (roundsAlone && request.mode == Mode::ErrorBound && request.protectsSmallValues);
  return { !areIntegers || !keepsIntegers(request), boundsEachValue, areIntegers };
}

Statistics::Statistics(const std::vector<Piece>& parts, const Shape& shape, const Request& request,
  const Ranks& ranks, bool roundsAlone)
  : type(shape.type)
  , roundsAlone(roundsAlone)
{
  const Sources values = mapped(parts,
    [](const Piece& part) { return partOf(searchable(part.values, part.blanks), {}, part.box); });
  FillFinder finder(
    { request.fills, request.findsSentinels }, request.carriedFills, shape,
    [&]() -> const Sources& { return values; }, ranks);
  finder.search();
  fills = finder.fills();
  extrema = finder.extrema();
  distributions =
    findDistributions(values, extrema, fills, distributionsFor(request, type, roundsAlone), ranks);
  const auto isLong = [](const Distribution& one)
  { return std::max(-one.lowest, one.highest) > kLargestShortLabel; };

  // As doubles, large integers that differ a little would look equal.
  const auto exact = [](const Piece& part) { return partOf(part.values, {}, part.box); };
  hasLongLabels =
    !isFloating(type) && anyOf(distributions, isLong) && haveLongRuns(mapped(parts, exact), ranks);
}

Statistics::Statistics(const SlabStatistics& found, ScalarType type, const Request& request)
  : type(type)
  , roundsAlone(false)
  , fills(found.fills)
  , extrema(found.extrema)
  , distributions(generated(extrema.size(),
      [&](std::size_t component)
      {
        return distributionOf(
          extrema[component], found.histograms[component], distributionsFor(request, type));
      }))
{
}

std::optional<Plan> Plan::of(const Statistics& statistics, const Request& request)
{
  Plan plan{ {}, statistics.fills };
  for (std::size_t component = 0; component < statistics.extrema.size(); ++component)
  {
    Limits limits = limitsOf(statistics, static_cast<int>(component), request);
    plan.bound = std::max(plan.bound, limits.bound);
    if (limits.isWhole && keepsIntegers(request))
    {
      plan.exactness = Exactness::WholeNumbers;
    }

    // With at most three values, the extremes come back exactly anyway. So does a fill value.
    const Extrema& extrema = statistics.extrema[component];
    if (limits.bound == 0 && !limits.isWhole && extrema.belowHighest <= extrema.aboveLowest &&
      limits.fills.size() < kMaxFills)
    {
      limits.bound = limits.highest / 2 - limits.lowest / 2;
      limits.share = 0;
      append(limits.fills, Fills(extrema.belowHighest == extrema.aboveLowest, extrema.aboveLowest));
    }
    const std::optional<Coding> coding = Coding::of(statistics.type, limits);
    if (!coding)
    {
      return std::nullopt;
    }
    plan.codings.push_back(*coding);
  }
  return plan;
}

} // namespace vkern::pyramid
