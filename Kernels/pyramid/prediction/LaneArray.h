// Holds values for all lanes of a group. On the GPU each thread has those of its own lane. On the
// CPU the lanes lie side by side, and are worked on in parts of one vector register.
#pragma once

#include "pyramid/format/SymbolPacket.h"
#include "simd/Lanes.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

using namespace vkern::pyramid;

template <class Real>
using Reals = Lanes<Real, kWidth<Real>>;

template <class Real>
using IntOf = typename Symbols<Real>::Int;

template <class Real>
using Ints = Lanes<IntOf<Real>, kWidth<Real>>;

#ifdef __CUDACC__

VKERN_INLINE float fusedMultiplyAdd(float first, float second, float added)
{
  return ::fmaf(first, second, added);
}

#else

VKERN_INLINE Reals<float> fusedMultiplyAdd(
  Reals<float> first, Reals<float> second, Reals<float> added)
{
#if HWY_TARGET == HWY_AVX3
  return _mm512_fmadd_ps(first, second, added);
#elif HWY_TARGET == HWY_AVX2
  return _mm256_fmadd_ps(first, second, added);
#else
  for (int lane = 0; lane < kWidth<float>; ++lane)
  {
    added[lane] = std::fma(first[lane], second[lane], added[lane]);
  }
  return added;
#endif
}

#endif

/// Returns first * second + added. Every target rounds that once in float, and twice in double.
template <class Real>
VKERN_INLINE Reals<Real> fused(Reals<Real> first, Reals<Real> second, Reals<Real> added)
{
  if constexpr (sizeof(Real) == 8)
  {
    return first * second + added;
  }
  else
  {
    return fusedMultiplyAdd(first, second, added);
  }
}

#ifdef __CUDACC__

/// Calls `work` with the first lane of each part. On the GPU the lanes of a group lie along the x
/// axis of the thread block, which may leave out those without values.
template <class Real, class Work>
VKERN_INLINE void forEachPart(Work work)
{
  work(static_cast<int>(threadIdx.x));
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
    return __shfl_down_sync(ownLanes(), values[index], 1, blockDim.x);
  }

  VKERN_INLINE Real ofPrevious(int index, int /*lane*/) const
  {
    return __shfl_up_sync(ownLanes(), values[index], 1, blockDim.x);
  }

  static VKERN_INLINE unsigned ownLanes()
  {
    const unsigned first = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x % 32;
    return ((1U << blockDim.x) - 1) << first;
  }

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

/// Writes the lanes of a part to `values`, which has one for each lane of the group.
template <class T, class V>
VKERN_INLINE void storePart(T* values, int lane, V part)
{
#ifdef __CUDACC__
  values[lane] = part;
#else
  memcpy(values + lane, &part, sizeof(part));
#endif
}

/// The symbols of one row of a pass, from slot `first` on. The encoder sets all and then calls
/// store(), and the decoder calls load() before it gets any.
template <class Real, int Count>
class SymbolRow
{
public:
  VKERN_INLINE SymbolRow(GroupSpace<Real>& space, int first)
    : space_(space)
    , first_(first)
  {
  }

#ifdef __CUDACC__
  VKERN_INLINE void load() { packet_ = SymbolPacket<Real, Count>::at(space_, first_, threadIdx.x); }
  VKERN_INLINE void store()
  {
    SymbolPacket<Real, Count>::at(space_, first_, threadIdx.x) = packet_;
  }
  VKERN_INLINE Ints<Real> get(int index, int /*lane*/) const { return packet_.get(index); }
  VKERN_INLINE void set(int index, int /*lane*/, Ints<Real> symbol) { packet_.set(index, symbol); }

private:
  SymbolPacket<Real, Count> packet_{};
#else
  VKERN_INLINE void load() {}
  VKERN_INLINE void store() {}

  VKERN_INLINE Ints<Real> get(int index, int lane) const
  {
    Stored part;
    memcpy(&part, &space_.symbolAt(first_ + index, lane), sizeof(part));
    return convert<Ints<Real>>(part);
  }

  VKERN_INLINE void set(int index, int lane, Ints<Real> symbols)
  {
    storePart(&space_.symbolAt(first_ + index, 0), lane, convert<Stored>(symbols));
  }

private:
  using Stored = Lanes<typename Symbols<Real>::Type, kWidth<Real>>;
#endif

  GroupSpace<Real>& space_;
  int first_;
};

} // namespace pyramid

VKERN_TARGET_END
