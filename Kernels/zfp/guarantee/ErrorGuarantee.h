// Defines what is guaranteed for a floating-point array, beyond what ZFP itself promises.
//
// A masked value is one that must be decoded exactly, such as NaN or a fill value. Before the
// transform, the encoder replaces masked values by smooth ones. It then compares each block with
// its decoded form, and writes a patch that restores the masked values and corrects the values
// whose error exceeds the bound.
#pragma once

#include <algorithm>

#include "core/Fills.h"
#include <cmath>
#include <limits>
#include <vector>

namespace vkern::zfp
{

struct ErrorGuarantee
{
  static constexpr double kInfinity = std::numeric_limits<double>::infinity();

  /// A value is masked if it is NaN, is not strictly between `lowest` and `highest`, or is one
  /// of `fills`.
  double lowest = -kInfinity;
  double highest = kInfinity;
  std::vector<double> fills;

  /// Every other value is decoded with an error of at most `bound`, and lies between `floor` and
  /// `ceiling`. If `isWhole` is set, it is also a whole number.
  double bound = kInfinity;
  double floor = -kInfinity;
  double ceiling = kInfinity;
  bool isWhole = false;
};

/// Holds an ErrorGuarantee in the form that kernels take: in the array's type, and without
/// pointers.
template <class Scalar>
struct TypedGuarantee
{
  static constexpr int kFirstFill = 8;

  /// Creates an inactive guarantee, for integer arrays and for arrays that are coded without one.
  TypedGuarantee() = default;

  explicit TypedGuarantee(const ErrorGuarantee& guarantee)
    : isActive(true)
    , isWhole(guarantee.isWhole)
    , hasBound(std::isfinite(guarantee.bound))
    , lowest(guarantee.lowest)
    , highest(guarantee.highest)
    , floor(guarantee.floor + 0.0) // never -0
    , ceiling(guarantee.ceiling + 0.0)
    , knownCount(kFirstFill + static_cast<int>(guarantee.fills.size()))
  {
    using Limits = std::numeric_limits<Scalar>;
    const Scalar nan = Limits::quiet_NaN();
    const Scalar common[kFirstFill] = { 0, -Scalar{ 0 }, lowest, highest, nan, -nan,
      Limits::infinity(), -Limits::infinity() };
    std::copy(
      guarantee.fills.begin(), guarantee.fills.end(), std::copy_n(common, kFirstFill, known));
    clamps = std::isfinite(floor) || std::isfinite(ceiling);

    // `limit` is chosen so that, if a rounded difference is at most `limit`, the exact difference
    // is within the bound.
    const Scalar nearest = std::min<double>(
      isWhole ? std::floor(guarantee.bound) + 0.5 : guarantee.bound, Limits::max());
    const Scalar within =
      nearest > guarantee.bound && !isWhole ? std::nextafter(nearest, Scalar{ 0 }) : nearest;
    limit = hasBound ? std::nextafter(within, Scalar{ 0 }) : Limits::infinity();
    step = isWhole ? 2 * nearest : Scalar{ 1.99 } * limit;
    stepsPerUnit = 1 / step;
  }

  bool isActive = false;
  bool isWhole = false;
  bool hasBound = false;
  bool clamps = false;
  Scalar lowest{};
  Scalar highest{};
  Scalar floor{};
  Scalar ceiling{};
  Scalar limit{};
  Scalar step{}; // the unit in which patches correct a value
  Scalar stepsPerUnit{};

  /// Patches refer to these known values by index. The common values come first, and the fill
  /// values start at kFirstFill.
  int knownCount = 0;
  Scalar known[kFirstFill + kMaxFills] = {};
};

} // namespace vkern::zfp
