// Holds a Coding as kernels take it: in the type of the arithmetic, and without pointers.
#pragma once

#include "pyramid/format/Coding.h"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace vkern::pyramid
{

/// Converts each number, which must be exact in both types.
template <class To, class From>
Unscaling<To> converted(const Unscaling<From>& unscaling)
{
  From from[sizeof(unscaling) / sizeof(From)];
  To to[std::size(from)];
  std::memcpy(from, &unscaling, sizeof(from));
  std::transform(std::begin(from), std::end(from), to, [](From each) { return To(each); });
  Unscaling<To> result;
  std::memcpy(&result, to, sizeof(to));
  return result;
}

template <class Real>
struct Constants : Unscaling<Real>
{
  explicit Constants(const Coding& coding)
    : Unscaling<Real>(converted<Real>(coding.unscaling))
    , scale(coding.scale)
    , roundsToWhole(coding.roundsToWhole)
    , roundsToFloat(coding.isWide && coding.type == ScalarType::Float32)
    , roundsAlone(scale == Scale::Whole || coding.limits.roundsAlone)
    , halvesSteps(coding.halvesSteps)
    , hasZero(this->lowest <= 0 && this->highest >= 0)
    , stepsPerUnit(1 / this->step)
    , bound(scale == Scale::Whole ? 0 : justBelow(coding.limits.bound))
    , share(justBelow(coding.limits.share * (1 - 4 * std::numeric_limits<Real>::epsilon())))
    , noiseFloor(justBelow(coding.limits.noiseFloor))
  {
    if (scale == Scale::Logarithmic)
    {
      lowKnee = this->lowStep * this->scaledLowKnee;
      lowStepsPerUnit = 1 / this->lowStep;
      stepsPerOctave = 1 / this->octavesPerStep;
    }
    if (roundsToWhole && std::isfinite(coding.limits.bound))
    {
      bound = std::floor(std::min<double>(coding.limits.bound, std::numeric_limits<Real>::max()));
    }
    for (const double fill : coding.limits.fills)
    {
      if (fill >= this->lowest && fill <= this->highest && scale != Scale::Whole)
      {
        innerFills[innerFillCount++] = fill;
      }
    }
  }

  /// Returns whether arrays of the type Real can take the short way through the kernels, in chunks
  /// whose steps are not halved.
  bool isPlain() const
  {
    return scale == Scale::Linear && !roundsToWhole && !roundsToFloat && !roundsAlone &&
      innerFillCount == 0;
  }

  Scale scale;
  bool roundsToWhole;
  bool roundsToFloat;
  bool roundsAlone;
  bool halvesSteps;

  // Only the encoder needs the rest.
  bool hasZero;
  Real stepsPerUnit;
  Real lowKnee = 0;
  Real lowStepsPerUnit = 0;
  Real stepsPerOctave = 0;

  /// If a rounded difference is within one of these limits, so is the exact one.
  Real bound;
  Real share;
  Real noiseFloor;

  /// The fill values that an ordinary value could be taken for.
  int innerFillCount = 0;
  Real innerFills[kMaxFills] = {};

private:
  static Real justBelow(double limit)
  {
    const auto nearest = Real(std::min<double>(limit, std::numeric_limits<Real>::max()));
    return std::nextafter(nearest > limit ? std::nextafter(nearest, Real{}) : nearest, Real{});
  }
};

} // namespace vkern::pyramid
