// Holds values for all lanes of a group. On the GPU each thread has those of its own lane. On the
// CPU the lanes lie side by side, and are worked on in parts of one vector register.
#pragma once

#include "pyramid/format/Job.h"
#include "simd/Lanes.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

using namespace vkern::pyramid;

template <class Real>
using Reals = Lanes<Real, kWidth<Real>>;

template <class Real>
using IntOf = std::conditional_t<sizeof(Real) == 4, std::int32_t, std::int64_t>;

template <class Real>
using Ints = Lanes<IntOf<Real>, kWidth<Real>>;

#ifdef __CUDACC__

/// Calls `work` with the first lane of each part.
template <class Real, class Work>
VKERN_INLINE void forEachPart(Work work)
{
  work(static_cast<int>(threadIdx.x % kLanes));
}

template <class Real, int Count>
struct LaneArray
{
  VKERN_INLINE Real get(int index, int /*lane*/) const { return values[index]; }
  VKERN_INLINE void set(int index, int /*lane*/, Real value) { values[index] = value; }

  /// Returns the values of the next lanes, or of the previous ones. All lanes must call this. The
  /// lane at the end gets some finite value.
  VKERN_INLINE Real ofNext(int index, int /*lane*/) const
  {
    return __shfl_down_sync(ownHalfWarp(), values[index], 1, kLanes);
  }

  VKERN_INLINE Real ofPrevious(int index, int /*lane*/) const
  {
    return __shfl_up_sync(ownHalfWarp(), values[index], 1, kLanes);
  }

  static VKERN_INLINE unsigned ownHalfWarp() { return 0xffffU << (threadIdx.x & kLanes); }

  Real values[Count] = {};
};

#else

template <class Real, class Work>
VKERN_INLINE void forEachPart(Work work)
{
  _Pragma("GCC unroll 1") for (int lane = 0; lane < kLanes; lane += kWidth<Real>)
  {
    work(lane);
  }
}

template <class Real, int Count>
struct LaneArray
{
  VKERN_INLINE Reals<Real> get(int index, int lane) const
  {
    Reals<Real> part;
    memcpy(&part, row(index) + lane, sizeof(part));
    return part;
  }

  VKERN_INLINE void set(int index, int lane, Reals<Real> part)
  {
    memcpy(row(index) + lane, &part, sizeof(part));
  }

  VKERN_INLINE Reals<Real> ofNext(int index, int lane) const { return get(index, lane + 1); }
  VKERN_INLINE Reals<Real> ofPrevious(int index, int lane) const { return get(index, lane - 1); }

  VKERN_INLINE Real* row(int index) { return values + (index + 1) * kLanes; }
  VKERN_INLINE const Real* row(int index) const { return values + (index + 1) * kLanes; }

  alignas(64) Real values[(Count + 2) * kLanes] = {}; // with a row of zeros at each end
};

#endif

/// Returns `valueOf(lane)` in each lane of a part.
template <class V, class ValueOf>
VKERN_INLINE V eachLane(int first, ValueOf valueOf)
{
  if constexpr (std::is_arithmetic_v<V>)
  {
    return valueOf(first);
  }
  else
  {
    std::decay_t<decltype(V{}[0])> values[sizeof(V) / sizeof(V{}[0])];
    for (int lane = 0; lane < static_cast<int>(std::size(values)); ++lane)
    {
      values[lane] = valueOf(first + lane);
    }
    return bitCast<V>(values);
  }
}

/// Reads the lanes of a part from `values`, which has one for each lane of the group.
template <class Real, class T>
VKERN_INLINE Lanes<T, kWidth<Real>> loadPart(const T* values, int lane)
{
#ifdef __CUDACC__
  return values[lane];
#else
  Lanes<T, kWidth<Real>> part;
  memcpy(&part, values + lane, sizeof(part));
  return part;
#endif
}

template <class T, class V>
VKERN_INLINE void storePart(T* values, int lane, V part)
{
#ifdef __CUDACC__
  values[lane] = part;
#else
  memcpy(values + lane, &part, sizeof(part));
#endif
}

} // namespace pyramid

VKERN_TARGET_END
