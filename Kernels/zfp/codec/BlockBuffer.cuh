#pragma once

#include "zfp/block/WarpStream.cuh"

VKERN_TARGET_BEGIN

/// Keeps the calling thread's block in shared memory, because patches access values by index and
/// registers cannot be indexed. It reuses the memory of all the warp's slots, over which the
/// threads' values are interleaved in vectors of 16 bytes.
template <class Kind>
class BlockBuffer
{
public:
  using Scalar = typename Kind::Scalar;
  static constexpr int N = Kind::kValues;
  static constexpr int kWarpBytes = kWarpSize * N * sizeof(Scalar);

  /// The whole warp must call this, after it has finished reading its slots.
  VKERN_INLINE explicit BlockBuffer(Word* slots)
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
    // This barrier makes the compiler read the values back from memory, which frees their
    // registers.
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
