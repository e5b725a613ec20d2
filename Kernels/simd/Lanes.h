// Defines the number type for code that is compiled for every Target. Lanes<T, W> holds W values of
// type T and has the ordinary operators. It is one value in a GPU thread, and a vector register on
// the CPU.
//
// Put such code between VKERN_TARGET_BEGIN and VKERN_TARGET_END, after its includes. The two macros
// enable the target's instruction set, and open a namespace that keeps the compilations apart.
#pragma once

#include "simd/Target.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#ifdef __CUDACC__
#define VKERN_TARGET_BEGIN                                                                         \
  namespace vkern::cuda_target                                                                     \
  {
#define VKERN_TARGET_END }
#define VKERN_TARGET_NAMESPACE cuda_target
#define VKERN_INLINE __device__ __forceinline__
#define VKERN_UNROLL _Pragma("unroll")
#define VKERN_ROLLED _Pragma("unroll 1")
#define VKERN_PRAGMA(text) _Pragma(#text)
#define VKERN_UNROLL_ON_GPU(count) VKERN_PRAGMA(unroll count)
#else
#include <hwy/highway.h>
// Highway's pragmas come last, since GCC 14 drops what follows them in a macro.
#define VKERN_TARGET_BEGIN                                                                         \
  namespace vkern::HWY_NAMESPACE                                                                   \
  {                                                                                                \
  HWY_BEFORE_NAMESPACE();
#define VKERN_TARGET_END                                                                           \
  }                                                                                                \
  HWY_AFTER_NAMESPACE();
#define VKERN_TARGET_NAMESPACE HWY_NAMESPACE
#define VKERN_INLINE inline __attribute__((always_inline))
#define VKERN_UNROLL _Pragma("GCC unroll 64")
#define VKERN_ROLLED
#define VKERN_UNROLL_ON_GPU(count)
#endif

VKERN_TARGET_BEGIN

#ifdef __CUDACC__

inline constexpr Target kTarget = Target::Gpu;

template <class T>
inline constexpr int kWidth = 1;

template <class T, int Width>
using Lanes = T;

template <class V>
VKERN_INLINE V laneOf(const V& lanes, int /*lane*/)
{
  return lanes;
}

template <class V, class T>
VKERN_INLINE void setLane(V& lanes, int /*lane*/, T value)
{
  lanes = value;
}

VKERN_INLINE bool anyLane(bool condition)
{
  return condition;
}

template <class To, class From>
VKERN_INLINE To convert(From from)
{
  return static_cast<To>(from);
}

/// Returns the larger of two values, or `kept` if `other` is NaN.
template <class V>
VKERN_INLINE V larger(V kept, V other)
{
  if constexpr (std::is_same_v<V, double>) // max() takes three times the instructions
  {
    return other > kept ? other : kept;
  }
  return ::max(kept, other);
}

template <class V>
VKERN_INLINE V smaller(V kept, V other)
{
  if constexpr (std::is_same_v<V, double>)
  {
    return other < kept ? other : kept;
  }
  return ::min(kept, other);
}

template <class V>
VKERN_INLINE V magnitude(V value)
{
  return ::abs(value);
}

/// Returns first * second + added. The result may be rounded differently on the GPU and on the CPU.
VKERN_INLINE double multiplyAdd(double first, double second, double added)
{
  return ::fma(first, second, added);
}

#else

inline constexpr Target kTarget = HWY_TARGET == HWY_AVX3 ? Target::Avx512
  : HWY_TARGET == HWY_AVX2                               ? Target::Avx2
                                                         : Target::Baseline;

/// One vector register holds this many values of type T.
template <class T>
inline constexpr int kWidth = (kTarget == Target::Avx512    ? 64
                                  : kTarget == Target::Avx2 ? 32
                                                            : 16) /
  sizeof(T);

template <class T, int Width>
struct VectorOf
{
  using Type __attribute__((vector_size(Width * sizeof(T)))) = T;
};

template <class T>
struct VectorOf<T, 1>
{
  using Type = T;
};

template <class T, int Width>
using Lanes = typename VectorOf<T, Width>::Type;

template <class V>
VKERN_INLINE auto laneOf(const V& lanes, int lane)
{
  return lanes[lane];
}

template <class V, class T>
VKERN_INLINE void setLane(V& lanes, int lane, T value)
{
  // Assigning lanes[lane] would rewrite the whole vector.
  const std::decay_t<decltype(lanes[0])> element = value;
  std::memcpy(reinterpret_cast<char*>(&lanes) + lane * sizeof(element), &element, sizeof(element));
}

template <class Mask>
VKERN_INLINE bool anyLane(Mask condition)
{
  std::uint64_t words[sizeof(Mask) / 8];
  std::memcpy(words, &condition, sizeof(Mask));
  std::uint64_t any = 0;
  for (const std::uint64_t word : words)
  {
    any |= word;
  }
  return any != 0;
}

VKERN_INLINE bool anyLane(bool condition)
{
  return condition;
}

template <class To, class From>
VKERN_INLINE To convert(From from)
{
  if constexpr (std::is_arithmetic_v<From>)
  {
    return static_cast<To>(from);
  }
  else
  {
    return __builtin_convertvector(from, To);
  }
}

template <class V>
VKERN_INLINE V larger(V kept, V other)
{
  return other > kept ? other : kept;
}

template <class V>
VKERN_INLINE V smaller(V kept, V other)
{
  return other < kept ? other : kept;
}

template <class V>
VKERN_INLINE V magnitude(V value)
{
  using Bits = decltype(value < value);
  return __builtin_bit_cast(V, __builtin_bit_cast(Bits, value) & ~__builtin_bit_cast(Bits, -V{}));
}

VKERN_INLINE double magnitude(double value)
{
  return std::abs(value);
}

template <class V>
VKERN_INLINE V multiplyAdd(V first, V second, V added)
{
  return first * second + added;
}

#endif

template <class To, class From>
VKERN_INLINE To bitCast(const From& from)
{
  static_assert(sizeof(To) == sizeof(From));
  To to;
  memcpy(&to, &from, sizeof(To));
  return to;
}

/// Returns `value` in every lane.
template <class V, class T>
VKERN_INLINE V splat(T value)
{
  return value - V{};
}

VKERN_TARGET_END
