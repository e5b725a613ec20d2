#include "pyramid/format/Constants.h"
#include "pyramid/format/Palette.h"

#include <algorithm>
#include <cmath>

namespace vkern::pyramid
{
namespace
{

// Float arithmetic serves while no residual can overflow 16 bits, and while neither steps nor
// values come near the ends of its range. Integers of 16 bits may overflow, as a literal is as
// exact.
constexpr double kLargestNarrowScaled = 16000;
constexpr double kLargestNarrowValue = 0x1p100;

constexpr double kLargestWideScaled = 0x1p46;
constexpr double kLargestWideWhole = 0x1p50;
constexpr double kSmallestWideStep = 0x1p-1000;

// The scale reaches this many steps beyond the extremes, so that clamping restores them exactly.
constexpr double kOvershoot = 1.0 / 32;

double largestMagnitude(const Limits& limits)
{
  return std::max(-limits.lowest, limits.highest);
}

double largestScaled(const Unscaling<double>& unscaling)
{
  return std::max(-unscaling.scaledLowest, unscaling.scaledHighest);
}

/// Returns the largest relative error of rounding a decoded value to the array's type.
double roundingIn(ScalarType type, double arithmetic)
{
  return type == ScalarType::Float32 ? 0x1p-24 : arithmetic;
}

/// Returns the error that quantizing may make if rounding adds up to `rounding`. Rounding to the
/// type that the original had can at most double an error.
double leaving(double rounding, double bound)
{
  return std::max(bound - rounding, 0.499 * bound);
}

Unscaling<double> wholeScale(const Limits& limits)
{
  const bool hasZero = limits.lowest <= 0 && limits.highest >= 0;
  const double offset = hasZero ? 0 : std::floor(limits.lowest / 2 + limits.highest / 2);
  return { limits.lowest, limits.highest, limits.lowest - offset, limits.highest - offset, 1,
    offset, 0, 0, 0, 0, 0, 0, 0 };
}

/// `epsilon` is the largest relative error of one operation.
Unscaling<double> linearScale(ScalarType type, const Limits& limits, double epsilon)
{
  const bool hasZero = limits.lowest <= 0 && limits.highest >= 0;
  const double offset = hasZero ? 0 : limits.lowest / 2 + limits.highest / 2;
  const double reach = std::max(offset - limits.lowest, limits.highest - offset);
  const double bound = std::min({ limits.isWhole ? std::floor(limits.bound) + 0.5 : limits.bound,
    2 * reach, std::numeric_limits<double>::max() / 4 });
  const double rounding =
    4 * epsilon * reach + roundingIn(type, epsilon) * largestMagnitude(limits);
  const double step = reach > 0 ? 2 * leaving(rounding, bound) : 1;
  const auto scaled = [&](double value, double outwards)
  { return value == offset ? 0 : (value - offset) / step + outwards; };
  return { limits.lowest, limits.highest, scaled(limits.lowest, -kOvershoot),
    scaled(limits.highest, kOvershoot), step, offset, 0, 0, 0, 0, 0, 0, 0 };
}

Unscaling<double> logarithmicScale(ScalarType type, const Limits& limits, double epsilon)
{
  const double largest = largestMagnitude(limits);
  const double smallest = std::max(limits.smallestMagnitude, kSmallestWideStep * 0x1p50);
  const double octaves = 2 + std::abs(std::log2(smallest)) + std::abs(std::log2(largest));
  const double rounding =
    limits.isWhole ? HUGE_VAL : 4 * epsilon * octaves + roundingIn(type, epsilon);
  const double share = leaving(rounding, limits.share);

  // A step multiplies by exp(growth). The knees lie where the steps reach the absolute limits.
  const double growth = 2 * std::log1p(std::min(share, 1.0));
  const double kept = share / limits.share;
  const double noiseFloor = limits.isWhole ? std::max(limits.noiseFloor, 0.98) : limits.noiseFloor;
  const double high = std::min(2 * kept * limits.bound / growth, largest);
  const double low = std::min(std::max(2 * kept * noiseFloor / growth, smallest), high);
  Unscaling<double> curve{ limits.lowest, limits.highest, 0, 0, growth * high, 0, growth * low,
    1 / growth, std::log2(low), growth / std::log(2.0),
    (1 + std::log(high) - std::log(low)) / growth, high, 0 };
  const auto scaled = [&](double value, double outwards)
  {
    const double size = std::abs(value);
    const double steps = size < low ? size / curve.lowStep
      : size < high ? curve.scaledLowKnee + (std::log(size) - std::log(low)) / growth
                    : curve.scaledHighKnee + (size - high) / curve.step;
    return value == 0 ? 0 : std::copysign(steps, value) + outwards;
  };
  curve.scaledLowest = scaled(limits.lowest, -kOvershoot);
  curve.scaledHighest = scaled(limits.highest, kOvershoot);
  return curve;
}

Unscaling<double> unscalingOf(const Coding& coding, double epsilon)
{
  Unscaling<double> unscaling = coding.scale == Scale::Whole ? wholeScale(coding.limits)
    : coding.scale == Scale::Linear ? linearScale(coding.type, coding.limits, epsilon)
                                    : logarithmicScale(coding.type, coding.limits, epsilon);
  unscaling.stepsInBlock =
    coding.halvesSteps ? 2 * coding.limits.bound / unscaling.step / coding.limits.share + 1 : 0;

  // A rounded prediction must not lie beyond the scale. Clamping it would count as an error, and
  // the places after the end of a row would change the encoder's weights but not the decoder's.
  if (coding.limits.roundsAlone)
  {
    unscaling.scaledLowest = std::floor(unscaling.scaledLowest);
    unscaling.scaledHighest = std::ceil(unscaling.scaledHighest);
  }
  return unscaling;
}

bool fitsFloat(const Coding& coding, const Unscaling<double>& unscaling)
{
  const double largest = largestMagnitude(coding.limits);
  if (coding.scale == Scale::Whole)
  {
    return sizeOf(coding.type) <= 2 ||
      (coding.type != ScalarType::Float64 && largest <= 0x1p24 &&
        largestScaled(unscaling) <= kLargestNarrowScaled);
  }
  const bool isCurved = coding.scale == Scale::Logarithmic;
  const double steps = isCurved
    ? std::max(std::abs(unscaling.logOfLowKnee), std::abs(std::log2(largest))) /
      unscaling.octavesPerStep
    : 0;
  return (coding.type == ScalarType::Float32 || sizeOf(coding.type) <= 2) &&
    std::max(steps, largestScaled(unscaling)) <= kLargestNarrowScaled &&
    largest < kLargestNarrowValue &&
    (isCurved ? unscaling.lowStep : unscaling.step) > 1 / kLargestNarrowValue;
}

} // namespace

std::optional<Coding> Coding::of(ScalarType type, const Limits& limits)
{
  if (limits.needsPalettes)
  {
    // The scale has room for the numbers of a palette, and any value beyond it is a literal.
    Limits numbers{ 0, 2 * Palette::kMostEntries, 0, limits.fills };
    numbers.isWhole = true;
    return of(type, numbers);
  }
  Coding coding{ type };
  coding.limits = limits;
  coding.limits.lowest += 0.0; // A negative zero is coded on its own.
  coding.limits.highest += 0.0;
  const double finest = std::max(limits.share * limits.smallestMagnitude, limits.noiseFloor);
  const bool sharesMatter =
    limits.share > 0 && finest < limits.bound && limits.lowest < limits.highest;
  if (!sharesMatter)
  {
    coding.limits.share = 0;
  }
  coding.scale = limits.isWhole && limits.bound < 1 ? Scale::Whole
    : sharesMatter && !limits.isShareOfBlock        ? Scale::Logarithmic
                                                    : Scale::Linear;
  coding.halvesSteps = sharesMatter && limits.isShareOfBlock && coding.scale == Scale::Linear;
  coding.roundsToWhole = limits.isWhole && coding.scale != Scale::Whole;

  if (const Unscaling<double> narrow = unscalingOf(coding, 0x1p-24); fitsFloat(coding, narrow))
  {
    coding.unscaling = converted<double>(converted<float>(narrow));
    return coding;
  }
  coding.isWide = true;
  coding.unscaling = unscalingOf(coding, 0x1p-53);
  const double precision = type == ScalarType::Float32 ? 0x1p-26 : 0x1p-50;
  const double largest = largestMagnitude(limits);
  const bool isTooFine = (limits.isWhole && largest >= kLargestWideWhole) ||
    (coding.scale == Scale::Logarithmic && limits.share < precision) ||
    (coding.scale == Scale::Linear && limits.lowest < limits.highest &&
      coding.unscaling.step < precision * largest);
  const bool isUsable = !isTooFine && coding.unscaling.step >= kSmallestWideStep &&
    largestScaled(coding.unscaling) <= kLargestWideScaled;
  return isUsable ? std::optional(coding) : std::nullopt;
}

} // namespace vkern::pyramid
