// Defines the arithmetic of a comparison, for both back ends.
#pragma once

#include "measure/ComparisonKernels.h"
#include "simd/Lanes.h"

#include <limits>

VKERN_TARGET_BEGIN

using Doubles = Lanes<double, kWidth<double>>;

template <class V>
VKERN_INLINE Tally<V> emptyTally()
{
  const V infinity = splat<V>(std::numeric_limits<double>::infinity());
  return { infinity, -infinity, infinity, -infinity, infinity, -infinity, V{}, V{}, V{}, V{}, V{},
    V{}, V{}, V{} };
}

template <class V>
VKERN_INLINE Tally<V> combine(const Tally<V>& a, const Tally<V>& b)
{
  return { smaller(a.lowestOriginal, b.lowestOriginal),
    larger(a.highestOriginal, b.highestOriginal), smaller(a.lowestDecoded, b.lowestDecoded),
    larger(a.highestDecoded, b.highestDecoded), smaller(a.lowestFinite, b.lowestFinite),
    larger(a.highestFinite, b.highestFinite), larger(a.maxError, b.maxError),
    a.smallSquares + b.smallSquares, a.squares + b.squares, a.largeSquares + b.largeSquares,
    larger(a.maxRelativeError, b.maxRelativeError), a.shift + b.shift, a.largeShift + b.largeShift,
    a.count + b.count };
}

/// Loads `count` values that lie `stride` apart. Further lanes repeat the last value.
template <class Scalar>
VKERN_INLINE Doubles loadDoubles(const Scalar* first, Index stride, int count)
{
  Lanes<Scalar, kWidth<double>> values{};
  if (kWidth<double> > 1 && stride == 1 && count == kWidth<double>)
  {
    memcpy(&values, first, sizeof(values));
    return convert<Doubles>(values);
  }
  VKERN_UNROLL
  for (int lane = 0; lane < kWidth<double>; ++lane)
  {
    setLane(values, lane, first[smaller(lane, count - 1) * stride]);
  }
  return convert<Doubles>(values);
}

/// An original that is zero or NaN is left out.
VKERN_INLINE void addRelativeError(Doubles& largest, Doubles error, Doubles original)
{
  // Dividing is slow, and few values set a new record. The margin covers the product's rounding.
  const Doubles share = original != 0 ? error : Doubles{};
  if (anyLane(share * (1 + 0x1p-50) > largest * magnitude(original)))
  {
    largest = larger(largest, share / magnitude(original));
  }
}

/// Adds the `count` values from `position` on along x. Where the job only finds ranges, the figures
/// of the original may be left out.
template <class Scalar, bool HasOriginal = true>
VKERN_INLINE void addToTally(
  Tally<Doubles>& tally, const ComparisonJob& job, const Index3& position, int count)
{
  const Scalar* firstDecoded = job.decoded.at<Scalar>(position);
  Doubles decoded = loadDoubles(firstDecoded, job.decoded.stride[0], count);
  Doubles original;
  if (job.tupleLength > 0)
  {
    decoded *= decoded;
    for (int component = 1; component < job.tupleLength; ++component)
    {
      const Doubles value = loadDoubles(firstDecoded + component, job.decoded.stride[0], count);
      decoded += value * value;
    }
    original = decoded;
  }
  else
  {
    original = loadDoubles(job.original.at<Scalar>(position), job.original.stride[0], count);
  }

  const Doubles infinity = splat<Doubles>(std::numeric_limits<double>::infinity());
  const Doubles nan = splat<Doubles>(std::numeric_limits<double>::quiet_NaN()); // in no range
  const Doubles finite = magnitude(decoded) < infinity ? decoded : nan;
  tally.lowestDecoded = smaller(tally.lowestDecoded, decoded);
  tally.highestDecoded = larger(tally.highestDecoded, decoded);
  tally.lowestFinite = smaller(tally.lowestFinite, finite);
  tally.highestFinite = larger(tally.highestFinite, finite);
  if constexpr (!HasOriginal)
  {
    return;
  }
  Doubles shift = magnitude(original) < infinity ? decoded - original : Doubles{};
  original = magnitude(original) < infinity ? original : nan;
  for (int fill = 0; fill < job.fillCount; ++fill)
  {
    original = original == job.fills[fill] ? nan : original;
  }
  for (int lane = count; lane < kWidth<double>; ++lane)
  {
    setLane(shift, lane, 0.0);
    setLane(original, lane, std::numeric_limits<double>::quiet_NaN());
  }
  const Doubles error = magnitude(shift);
  Doubles small{};
  Doubles ordinary = error;
  Doubles large{};
  if constexpr (std::is_same_v<Scalar, double>)
  {
    small = error < 1 / kLargeError ? error : Doubles{};
    large = error > kLargeError ? error : Doubles{};
    ordinary = small + large > 0 ? Doubles{} : error;
    small *= kErrorScale;
    large *= 1 / kErrorScale;
    tally.largeShift += shift < 0 ? -large : large;
    shift = large > 0 ? Doubles{} : shift;
  }
  tally.lowestOriginal = smaller(tally.lowestOriginal, original);
  tally.highestOriginal = larger(tally.highestOriginal, original);
  tally.maxError = larger(tally.maxError, error);
  tally.smallSquares += small * small;
  tally.squares += ordinary * ordinary;
  tally.largeSquares += large * large;
  tally.shift += shift;
  tally.count += original < infinity ? splat<Doubles>(1.0) : Doubles{};
  addRelativeError(tally.maxRelativeError, error, original);
}

VKERN_TARGET_END
