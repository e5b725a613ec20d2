#include "sparse/compress/Rounding.h"

#include "measure/FillFinder.h"

#include <cmath>

namespace vkern::sparse
{
namespace
{

constexpr Index kValuesPerTile = 1 << 16;

// The lossless mode spends about this many bits a value beside those that rounding leaves.
constexpr double kOverheadBits = 6;

// ZFP's errors at a precision are those of rounding to about this many bits fewer.
constexpr int kPlanesLostInZfp = 4;

/// Returns the largest power of two that is at most `limit`, or zero.
double powerOfTwoUpTo(double limit)
{
  return limit > 0 ? std::ldexp(1.0, std::ilogb(limit)) : 0;
}

template <class T>
T rounded(T value, const zfp::ErrorGuarantee& guarantee, double step)
{
  const auto isFill = [&](double number)
  {
    return std::find(guarantee.fills.begin(), guarantee.fills.end(), number) !=
      guarantee.fills.end();
  };
  const auto exact = static_cast<double>(value);
  if (!(exact > guarantee.lowest && exact < guarantee.highest) || exact == 0 || isFill(exact) ||
    step <= (guarantee.isWhole ? 1 : 0))
  {
    return value;
  }
  const double nearest = std::nearbyint(exact / step) * step + 0.0; // never -0

  // The ends of the range have many bits, so the half step towards the inside is cheaper to code.
  const double inward = nearest +
    (nearest < guarantee.floor        ? step
        : nearest > guarantee.ceiling ? -step
                                      : 0) /
      2;
  const double inRange = std::clamp(inward, guarantee.floor, guarantee.ceiling);
  const bool isUsable = std::abs(nearest) <= std::numeric_limits<double>::max() &&
    std::abs(inRange) <= static_cast<double>(std::numeric_limits<T>::max()) + guarantee.isWhole;
  return isUsable && !isFill(inRange) ? static_cast<T>(inRange) : value;
}

} // namespace

Rounding::Rounding(const std::vector<Piece>& rows, const Request& request, const Ranks& ranks)
  : guarantees_(zfp::guaranteesOf(rows, request, ranks))
{
  if (request.mode == Mode::FixedPrecision)
  {
    significantBits_ = std::max(static_cast<int>(request.parameter) - kPlanesLostInZfp, 1);
  }
  if (request.mode != Mode::FixedRate || guarantees_.empty())
  {
    return;
  }
  const Sources values =
    mapped(filtered(rows, [](const Piece& row) { return row.values->rank() == kHere; }),
      [](const Piece& row) { return searchable(row.values, row.blanks); });
  const std::vector<Extrema> extrema =
    findExtrema(values, static_cast<int>(guarantees_.size()), guarantees_.front().fills, ranks);
  const double share = std::exp2(-std::max(request.parameter - kOverheadBits, 2.0));
  for (std::size_t component = 0; component < extrema.size(); ++component)
  {
    const Extrema& found = extrema[component];
    zfp::ErrorGuarantee& guarantee = guarantees_[component];
    guarantee.bound = found.shareOfInnerRange(share);
    if (found.lowest <= found.highest)
    {
      guarantee.floor = guarantee.lowest = found.lowest;
      guarantee.ceiling = guarantee.highest = found.highest;
    }
  }
}

Channel Rounding::apply(const Channel& channel, const Blanks& blanks, Comparison& measured) const
{
  const Components exact = channel.views();
  const Index count = exact.front().size[0];
  auto result = Channel::allocate(channel.format, Space::Host, count);
  const Fills& fills = guarantees_.front().fills;
  const auto roundRun = [&](auto zero, const Span& run, std::size_t component)
  {
    using T = decltype(zero);
    const zfp::ErrorGuarantee& guarantee = guarantees_[component];
    const double step = powerOfTwoUpTo(std::min(2 * guarantee.bound, 0x1p1023));
    const View to = result.views()[component];
    for (Index place = run.first; place < run.end; ++place)
    {
      const T value = *exact[component].at<T>({ place, 0, 0 });
      const double own = significantBits_ > 0 && std::isfinite(static_cast<double>(value))
        ? std::ldexp(powerOfTwoUpTo(std::abs(static_cast<double>(value))), 1 - significantBits_)
        : step;
      const bool isBlanked = blanks.flags && (blanks.flags[place] & blanks.bits) != 0;
      *to.at<T>({ place, 0, 0 }) = isBlanked ? value : rounded(value, guarantee, own);
    }
  };
  std::vector<Comparison> comparisons(ceilDiv(count, kValuesPerTile));
  forEachTile(Backend::Cpu, static_cast<Index>(comparisons.size()), {},
    [&](Index tile, Stage& stage)
    {
      const Span run{ tile * kValuesPerTile, std::min(count, (tile + 1) * kValuesPerTile) };
      for (std::size_t component = 0; component < exact.size(); ++component)
      {
        visit(channel.format.type, [&](auto zero) { roundRun(zero, run, component); });
      }
      compare(
        crop(exact, run.box()), crop(result.views(), run.box()), fills, stage, comparisons[tile]);
    });
  measured = combined(comparisons);
  return result;
}

} // namespace vkern::sparse
