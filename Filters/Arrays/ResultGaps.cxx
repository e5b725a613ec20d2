#include "Arrays/ResultGaps.h"

#include "measure/FillFinder.h"

namespace vkern
{
namespace
{

/// Calls `visitor` with a reference to each value and to its byte.
template <class Visitor>
void forEachValue(const View& values, const View& bytes, Visitor visitor)
{
  visit(values.type,
    [&](auto zero)
    {
      for (Index row = 0; row < values.size[1] * values.size[2]; ++row)
      {
        for (Index3 at{ 0, row % values.size[1], row / values.size[1] }; at[0] < values.size[0];
          ++at[0])
        {
          visitor(*values.at<decltype(zero)>(at), *bytes.at<std::uint8_t>(at));
        }
      }
    });
}

bool isAmong(double value, const Fills& fills)
{
  return std::find(fills.begin(), fills.end(), value) != fills.end();
}

} // namespace

Fills markGapsApart(const std::vector<View>& values, const std::vector<View>& isGap,
  ScalarType type, const Fills& fills, const Ranks& ranks, bool mustChange)
{
  for (std::size_t part = 0; part < values.size(); ++part)
  {
    forEachValue(values[part], isGap[part], [&](auto value, bool isMissing)
      { mustChange |= !isMissing && isAmong(static_cast<double>(value), fills); });
  }
  if (!ranks.any(mustChange))
  {
    return fills;
  }
  for (std::size_t part = 0; part < values.size(); ++part)
  {
    forEachValue(values[part], isGap[part],
      [](auto& value, bool isMissing)
      {
        using Limits = std::numeric_limits<std::decay_t<decltype(value)>>;
        if (isMissing)
        {
          value = Limits::is_integer ? Limits::max() : Limits::quiet_NaN();
        }
        else if (Limits::is_integer && value == Limits::max())
        {
          throw OverflowError();
        }
      });
  }
  return isFloating(type) ? Fills() : Fills{ largestIn(type) };
}

bool findFills(const View& values, const Fills& fills, const View& isFill)
{
  bool hasAny = false;
  forEachValue(values, isFill,
    [&](auto value, std::uint8_t& flag)
    {
      flag = isAmong(static_cast<double>(value), fills);
      hasAny |= flag != 0;
    });
  return hasAny;
}

} // namespace vkern
