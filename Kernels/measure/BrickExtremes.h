// Finds the lowest and highest value of a brick, on both back ends.
#pragma once

#include "measure/BrickRangesKernels.h"
#include "simd/Lanes.h"

VKERN_TARGET_BEGIN

template <class V>
struct Extremes
{
  VKERN_INLINE void include(V low, V high)
  {
    lowest = low < lowest ? low : lowest;
    highest = high > highest ? high : highest;
  }

  V lowest;
  V highest;
};

/// Returns extremes that any value of type T will replace.
template <class T, class V = T>
VKERN_INLINE Extremes<V> noExtremes()
{
  using Limits = std::numeric_limits<T>;
  constexpr T kLowest = Limits::has_infinity ? static_cast<T>(-Limits::infinity()) : Limits::min();
  return { splat<V>(Limits::has_infinity ? Limits::infinity() : Limits::max()), splat<V>(kLowest) };
}

/// Cuts a brick into runs of `Width` values along x, and takes every `step`-th one from `first` on.
template <class T, int Width>
VKERN_INLINE auto extremesIn(const BrickJob& job, Index brick, int first, int step)
{
  const View& values = job.values;
  const int side = 1 << job.logOfSide;
  const Index3 place = unflatten(brick,
    { ceilDiv(values.size[0], side), ceilDiv(values.size[1], side),
      ceilDiv(values.size[2], side) });
  const Index3 origin{ place[0] * side, place[1] * side, place[2] * side };
  const T* start = values.at<T>(origin);
  int last[3];
  for (int axis = 0; axis < 3; ++axis)
  {
    last[axis] = static_cast<int>(smaller<Index>(values.size[axis] - origin[axis], side)) - 1;
  }

  // Places beyond the array repeat its last values.
  const int end = ((last[2] * side + last[1]) * side + last[0]) + 1;
  auto extremes = noExtremes<T, Lanes<T, Width>>();
  VKERN_UNROLL_ON_GPU(8)
  for (int index = first * Width; index < end; index += step * Width)
  {
    const int x = index & (side - 1);
    const int y = smaller((index >> job.logOfSide) & (side - 1), last[1]);
    const T* row = start + y * values.stride[1] + (index >> 2 * job.logOfSide) * values.stride[2];
    Lanes<T, Width> run{};
    if (Width > 1 && values.stride[0] == 1 && x + Width - 1 <= last[0])
    {
      memcpy(&run, row + x, sizeof(run));
    }
    else
    {
      for (int lane = 0; lane < Width; ++lane)
      {
        setLane(run, lane, row[smaller(x + lane, last[0]) * values.stride[0]]);
      }
    }
    extremes.include(run, run);
  }
  return extremes;
}

VKERN_TARGET_END
