#include "measure/Survey.h"

#include "measure/SurveyKernels.h"
#include "runtime/Error.h"
#include "runtime/Pieces.h"

#include <algorithm>
#include <cmath>
#include <mutex>

namespace vkern
{
namespace
{

constexpr double kSentinelGap = 1e10;

/// Merges two pairs of the first and the second distinct value in the order of `precedes`.
template <class Precedes>
void keepFirstTwo(
  double& first, double& second, double otherFirst, double otherSecond, Precedes precedes)
{
  second = std::min(second, otherSecond, precedes);
  if (first != otherFirst)
  {
    second = std::min(second, std::max(first, otherFirst, precedes), precedes);
  }
  first = std::min(first, otherFirst, precedes) + 0.0; // which zero came first must not matter
}

std::vector<double> with(std::vector<double> fills, double added)
{
  fills.push_back(added);
  return fills;
}

/// The component's evident sentinels. `surveyWithout` surveys it with further fill values.
template <class SurveyWithout>
std::vector<double> sentinelsOf(const Survey& found, SurveyWithout surveyWithout)
{
  std::vector<double> repeated;
  Survey others = found;
  for (const double extreme : { found.lowest, found.highest })
  {
    if (isSentinelSized(extreme))
    {
      const Survey rest = surveyWithout(with(repeated, extreme));
      if (others.count - rest.count > 1)
      {
        repeated.push_back(extreme);
        others = rest;
      }
    }
  }
  const auto standsOut = [](double extreme, double largestOther)
  { return largestOther > 0 && std::abs(extreme) / kSentinelGap >= largestOther; };
  const auto isEvident = [&](double extreme)
  { return standsOut(extreme, others.largestMagnitude()); };
  if (std::all_of(repeated.begin(), repeated.end(), isEvident))
  {
    return repeated;
  }
  // An extreme that is no sentinel is a value that the other one must stand out from.
  if (repeated.size() == 2)
  {
    const int larger = std::abs(repeated[1]) > std::abs(repeated[0]);
    if (standsOut(
          repeated[larger], std::max(std::abs(repeated[1 - larger]), others.largestMagnitude())))
    {
      return { repeated[larger] };
    }
  }
  return {};
}

} // namespace

void Survey::include(const Survey& other)
{
  keepFirstTwo(lowest, aboveLowest, other.lowest, other.aboveLowest, std::less<>());
  keepFirstTwo(highest, belowHighest, other.highest, other.belowHighest, std::greater<>());
  count += other.count;
}

double Survey::largestMagnitude() const
{
  return count > 0 ? std::max(std::abs(lowest), std::abs(highest)) : 0;
}

double Survey::shareOfInnerRange(double share) const
{
  const long double range =
    static_cast<long double>(belowHighest) - aboveLowest; // may exceed a double
  const long double highestDouble = std::numeric_limits<double>::max();
  return range > 0
    ? std::nextafter(static_cast<double>(std::min(share * range, highestDouble)), 0.0)
    : 0;
}

std::vector<double> fillsInType(const std::vector<double>& listed, ScalarType type)
{
  std::vector<double> fills;
  for (const double value : listed)
  {
    const double typed =
      visitFloating(type, [&](auto zero) -> double { return static_cast<decltype(zero)>(value); });
    if (std::isfinite(typed) && std::find(fills.begin(), fills.end(), typed) == fills.end())
    {
      fills.push_back(typed);
    }
  }
  return fills;
}

std::vector<double> limitedFillsInType(const std::vector<double>& listed, ScalarType type)
{
  std::vector<double> fills = fillsInType(listed, type);
  if (fills.size() > kMostListedFills)
  {
    throw InputError(
      "FillValues lists more than " + std::to_string(kMostListedFills) + " numbers.");
  }
  return fills;
}

std::vector<Survey> survey(const Sources& pieces, const Fills& fills, const Ranks& ranks)
{
  std::vector<Survey> totals(fills.size());
  std::mutex mutex;
  const auto include = [&](const std::vector<Survey>& parts)
  {
    const std::scoped_lock lock(mutex);
    for (std::size_t part = 0; part < parts.size(); ++part)
    {
      totals[part * totals.size() / parts.size()].include(parts[part]);
    }
  };
  const auto surveyPiece = [&](std::size_t index)
  {
    const Source& piece = *pieces[index];
    const Tiling tiles = tilesToRead(backendNear(piece), piece);
    forEachTile(backendNear(piece), tiles.count(), {},
      [&](Index tile, Stage& stage)
      {
        const Components values = piece.read(tiles[tile], stage);
        dispatch(stage.space(),
          [&](auto target) { surveyOn<decltype(target)::value>(values, fills, stage, include); });
      });
  };
  forEachPiece(workloadsOf(pieces), surveyPiece);
  return ranks.merged(totals);
}

bool isSentinelSized(double value)
{
  return std::isfinite(value) && std::abs(value) >= kSmallestSentinel;
}

bool addSentinels(
  const Sources& pieces, Fills& fills, std::vector<Survey>& surveys, const Ranks& ranks)
{
  bool foundAny = false;
  for (std::size_t component = 0; component < fills.size(); ++component)
  {
    Fills tried = fills;
    Survey last;
    const auto surveyWithout = [&](const std::vector<double>& suspects)
    {
      std::vector<double> wanted = fills[component];
      wanted.insert(wanted.end(), suspects.begin(), suspects.end());
      if (wanted != tried[component])
      {
        tried[component] = wanted;
        last = survey(pieces, tried, ranks)[component];
      }
      return last;
    };
    if (const std::vector<double> sentinels = sentinelsOf(surveys[component], surveyWithout);
      !sentinels.empty())
    {
      surveys[component] = surveyWithout(sentinels);
      fills = tried;
      foundAny = true;
    }
  }
  return foundAny;
}

} // namespace vkern
