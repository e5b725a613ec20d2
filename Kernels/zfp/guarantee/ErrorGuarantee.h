// What must hold for a floating array beyond what ZFP promises. Masked values are replaced by
// smooth ones for the transform. Then each block is compared with what it decodes to, and a patch
// restores its masked values and corrects those outside the bound.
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

  /// Masked are NaN, `fills`, what is not strictly between these two, and perhaps zero.
  double lowest = -kInfinity;
  double highest = kInfinity;
  std::vector<double> fills;
  bool masksZero = false;

  /// Other values come back within `bound`, between these two, and perhaps as whole numbers.
  double bound = kInfinity;
  double floor = -kInfinity;
  double ceiling = kInfinity;
  bool isWhole = false;
};

/// A ErrorGuarantee as kernels take it.
template <class Scalar>
struct TypedGuarantee
{
  static constexpr int kFirstFill = 8;

  /// For no guarantee, and for integers.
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
    zero = guarantee.masksZero ? 0 : nan;
    clamps = std::isfinite(floor) || std::isfinite(ceiling);

    // A rounded difference is at most `limit` only if the true one is within the bound.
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
  Scalar zero{}; // NaN, which equals nothing, unless zero is masked
  Scalar floor{};
  Scalar ceiling{};
  Scalar limit{};
  Scalar step{}; // of corrections
  Scalar stepsPerUnit{};

  /// The values that patches name by number: the common ones, then the fill values.
  int knownCount = 0;
  Scalar known[kFirstFill + kMostFills] = {};
};

} // namespace vkern::zfp
