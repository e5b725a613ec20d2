#include "measure/FillFinder.h"

#include "core/Error.h"
#include "core/Sentinels.h"
#include "source/Conversion.h"

#include <cmath>
#include <utility>

namespace vkern
{
namespace
{

/// This leaves the kernels room for two sentinels.
constexpr std::size_t kMaxListedFills = kMaxFills - 2;

bool isConventional(double value, ScalarType type)
{
  return isFloating(type) ? isFloatingSentinel(std::abs(value))
                          : value >= smallestSentinelIn(type) && value == largestIn(type);
}

/// Returns both lists as one, and throws InputError if the kernels cannot take it.
Fills together(Fills first, const Fills& second, ScalarType type)
{
  append(first, second);
  Fills fills = fillsInType(first, type);
  if (fills.size() > kMaxFills)
  {
    throw InputError("An array has more than " + std::to_string(kMaxFills) +
      " fill values, counting those that are listed, carried and found. List fewer in FillValues, "
      "or switch CarriedFills or AutoFill off.");
  }
  return fills;
}

/// Returns the largest of `suspects`, down to the last one that lies far beyond all smaller values.
Fills farBeyond(Fills suspects, double largestOther, double gap)
{
  std::sort(suspects.begin(), suspects.end(),
    [](double a, double b) { return std::pair(std::abs(a), a) < std::pair(std::abs(b), b); });
  auto first = suspects.begin();
  for (; first != suspects.end() && std::abs(*first) / gap < largestOther; ++first)
  {
    largestOther = std::max(largestOther, std::abs(*first));
  }
  return { first, suspects.end() };
}

} // namespace

Fills fillsInType(const std::vector<double>& numbers, ScalarType type)
{
  Fills fills;
  for (const double number : numbers)
  {
    visit(type,
      [&](auto zero)
      {
        using Limits = std::numeric_limits<decltype(zero)>;
        const double typed = Limits::is_integer ? std::floor(number)
          : type == ScalarType::Float32         ? static_cast<float>(number)
                                                : number;
        const bool isHeld = typed >= static_cast<double>(Limits::lowest()) &&
          typed <= largestIn(type) && (!Limits::is_integer || typed == number);
        if (isHeld && std::find(fills.begin(), fills.end(), typed) == fills.end())
        {
          fills.push_back(typed);
        }
      });
  }
  return fills;
}

double largestIn(ScalarType type)
{
  return visit(type,
    [](auto zero) { return static_cast<double>(std::numeric_limits<decltype(zero)>::max()); });
}

double smallestSentinelIn(ScalarType type)
{
  // Masks and saturated scans reach the largest value of 8 and 16 bits.
  return isFloating(type) || sizeOf(type) < 4 ? kSmallestSentinel : largestIn(type);
}

double sentinelGapIn(ScalarType type)
{
  return isFloating(type) ? 1e10 : 1e4;
}

bool mayHoldSentinel(const Interval& range, ScalarType type)
{
  return range.highest >= smallestSentinelIn(type) || range.lowest <= -kSmallestSentinel;
}

Fills withSentinels(const Fills& fills, const Fills& suspects, double largestOther, ScalarType type)
{
  return together(fills, farBeyond(suspects, largestOther, sentinelGapIn(type)), type);
}

std::shared_ptr<const Source> searchable(std::shared_ptr<const Source> values, Blanks blanks)
{
  const ScalarType type = values->shape().type;
  return converted(std::move(values), isFloating(type) ? type : ScalarType::Float64, blanks);
}

FillFinder::FillFinder(const Missing& missing, const Fills& carried, const Shape& shape,
  std::function<Sources()> values, Ranks ranks)
  : fills_(fillsInType(missing.fills, shape.type))
  , needsSearch_(missing.findsSentinels && smallestSentinelIn(shape.type) <= largestIn(shape.type))
  , shape_(shape)
  , values_(std::move(values))
  , ranks_(std::move(ranks))
{
  if (fills_.size() > kMaxListedFills)
  {
    throw InputError("FillValues lists more than " + std::to_string(kMaxListedFills) + " numbers.");
  }
  fills_ = together(fills_, carried, shape.type);
}

const std::vector<Extrema>& FillFinder::extrema()
{
  if (extrema_.empty())
  {
    extrema_ = extremaWithout(fills_);
  }
  return extrema_;
}

bool FillFinder::search()
{
  if (!std::exchange(needsSearch_, false))
  {
    return false;
  }
  const ScalarType type = shape_.type;
  Fills suspects;
  double largestOther = 0;
  // A pass shows two values at each end. Only if both are suspects must the next look past them.
  for (std::vector<Extrema> components = extrema();;
    components = extremaWithout(together(fills_, suspects, type)))
  {
    const Extrema all = combined(components);
    for (const double value : { all.lowest, all.aboveLowest, all.belowHighest, all.highest })
    {
      if (isConventional(value, type))
      {
        suspects.push_back(value);
      }
      else if (std::isfinite(value))
      {
        largestOther = std::max(largestOther, std::abs(value));
      }
    }
    if (!(isConventional(all.lowest, type) && isConventional(all.aboveLowest, type)) &&
      !(isConventional(all.highest, type) && isConventional(all.belowHighest, type)))
    {
      break;
    }
  }
  const std::size_t known = fills_.size();
  fills_ = withSentinels(fills_, suspects, largestOther, type);
  if (fills_.size() > known)
  {
    extrema_.clear();
  }
  return fills_.size() > known;
}

std::vector<Extrema> FillFinder::extremaWithout(const Fills& fills) const
{
  return findExtrema(values_(), shape_.components, fills, ranks_);
}

void runSkippingSentinels(const std::vector<FillFinder*>& finders, const std::function<bool()>& job)
{
  if (job() && std::count_if(finders.begin(), finders.end(), std::mem_fn(&FillFinder::search)) > 0)
  {
    job();
  }
}

} // namespace vkern
