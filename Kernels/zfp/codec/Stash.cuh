#pragma once

#include "zfp/block/WarpStream.cuh"

VKERN_TARGET_BEGIN

/// The calling thread's values in its warp's spent slots, where patches can index them as registers
/// cannot be. They lie across the other threads' slots, in vectors of 16 bytes.
template <class Kind>
class Stash
{
public:
  using Scalar = typename Kind::Scalar;
  static constexpr int N = Kind::kValues;
  static constexpr int kWarpBytes = kWarpSize * N * sizeof(Scalar);

  /// The whole warp calls it once it has read its slots.
  VKERN_INLINE explicit Stash(Word* slots)
    : vectors_(reinterpret_cast<Vector*>(slots) + threadIdx.x)
  {
    __syncwarp();
  }

  VKERN_INLINE Scalar get(unsigned place) const { return at(place); }
  VKERN_INLINE void set(unsigned place, Scalar value) const { at(place) = value; }

  VKERN_INLINE void getAll(Scalar (&values)[N]) const
  {
    VKERN_UNROLL
    for (int place = 0; place < N; ++place)
    {
      values[place] = get(place);
    }
  }

  VKERN_INLINE void setAll(const Scalar (&values)[N]) const
  {
    VKERN_UNROLL
    for (int place = 0; place < N; ++place)
    {
      set(place, values[place]);
    }
    // Makes the compiler read them back, and so free their registers.
    asm volatile("" ::: "memory");
  }

private:
  static constexpr int kPerVector = 16 / sizeof(Scalar);

  struct alignas(16) Vector
  {
    Scalar values[kPerVector];
  };

  VKERN_INLINE Scalar& at(unsigned place) const
  {
    return vectors_[place / kPerVector * kWarpSize].values[place % kPerVector];
  }

  Vector* vectors_;
};

VKERN_TARGET_END
