// Moves rows between memory and a LaneArray. Each lane takes `Width` consecutive values of a row,
// which have the indices from `first` on in the LaneArray.
#pragma once

#include "pyramid/prediction/LaneArray.h"

#include <limits>

VKERN_TARGET_BEGIN

namespace pyramid
{

/// A row of an array of any type. Only its values from `begin` to `end` exist.
struct Row
{
  /// Takes every 2^level-th value along x, from `position` on.
  VKERN_INLINE Row(const View& view, const Index3& position, int level, int begin, int end)
    : data(view.data)
    , type(view.type)
    , offset(view.offsetOf(position))
    , stride(view.stride[0] * (1 << level))
    , begin(begin)
    , end(end)
  {
  }

  template <class T>
  VKERN_INLINE T* at(int x) const
  {
    return static_cast<T*>(data) + (offset + x * stride);
  }

  void* data;
  ScalarType type;
  Index offset;
  Index stride;
  int begin;
  int end;
};

#ifdef __CUDACC__

template <class Real, int Width>
struct alignas(Width * sizeof(Real) < 16 ? Width * sizeof(Real) : 16) Packet
{
  Real values[Width];
};

template <int Width, class Real, int Count>
VKERN_INLINE void loadAligned(const Real* row, LaneArray<Real, Count>& into, int first)
{
  const auto packet = reinterpret_cast<const Packet<Real, Width>*>(row)[threadIdx.x % kLanes];
  VKERN_UNROLL
  for (int x = 0; x < Width; ++x)
  {
    into.values[first + x] = packet.values[x];
  }
}

/// Stores the first `Stored` lanes.
template <int Width, int Stored, class Real, int Count>
VKERN_INLINE void storeAligned(Real* row, const LaneArray<Real, Count>& from, int first)
{
  Packet<Real, Width> packet;
  VKERN_UNROLL
  for (int x = 0; x < Width; ++x)
  {
    packet.values[x] = from.values[first + x];
  }
  if (threadIdx.x % kLanes < Stored)
  {
    reinterpret_cast<Packet<Real, Width>*>(row)[threadIdx.x % kLanes] = packet;
  }
}

template <class Real>
__device__ __noinline__ Real loadConverted(const void* data, ScalarType type, Index offset)
{
  return visit(
    type, [&](auto zero) -> Real { return static_cast<const decltype(zero)*>(data)[offset]; });
}

template <class Real>
__device__ __noinline__ void storeConverted(void* data, ScalarType type, Index offset, Real value)
{
  visit(type, [&](auto zero) { static_cast<decltype(zero)*>(data)[offset] = value; });
}

template <int Width, class Real>
VKERN_INLINE bool isOnePacket(const Row& row, int left)
{
  return row.stride == 1 && row.begin <= left && left + Width <= row.end &&
    reinterpret_cast<std::uintptr_t>(row.at<Real>(0)) % alignof(Packet<Real, Width>) == 0;
}

/// Values that do not exist are NaN. If `IsNative`, the row must have the type Real.
template <int Width, bool IsNative, class Real, int Count>
VKERN_INLINE void load(const Row& row, LaneArray<Real, Count>& into, int first)
{
  const bool isNative = IsNative || row.type == scalarTypeOf<Real>();
  const int left = threadIdx.x % kLanes * Width;
  if (isNative && isOnePacket<Width, Real>(row, left))
  {
    return loadAligned<Width>(row.at<Real>(0), into, first);
  }
  VKERN_UNROLL
  for (int x = 0; x < Width; ++x)
  {
    into.values[first + x] = left + x >= row.end ? std::numeric_limits<Real>::quiet_NaN()
      : isNative                                 ? *row.at<Real>(left + x)
                 : loadConverted<Real>(row.data, row.type, row.offset + (left + x) * row.stride);
  }
}

template <int Width, bool IsNative, class Real, int Count>
VKERN_INLINE void store(const Row& row, const LaneArray<Real, Count>& from, int first)
{
  const bool isNative = IsNative || row.type == scalarTypeOf<Real>();
  const int left = threadIdx.x % kLanes * Width;
  if (isNative && isOnePacket<Width, Real>(row, left))
  {
    return storeAligned<Width, kLanes>(row.at<Real>(0), from, first);
  }
  VKERN_UNROLL
  for (int x = 0; x < Width; ++x)
  {
    if (left + x >= row.begin && left + x < row.end)
    {
      const Real value = from.values[first + x];
      isNative ? void(*row.at<Real>(left + x) = value)
               : storeConverted(row.data, row.type, row.offset + (left + x) * row.stride, value);
    }
  }
}

#else

template <int Width, class Real>
__attribute__((noinline)) void deinterleave(const Real* __restrict row, Real* __restrict lanes)
{
  for (int lane = 0; lane < kLanes; ++lane)
  {
    for (int x = 0; x < Width; ++x)
    {
      lanes[x * kLanes + lane] = row[lane * Width + x];
    }
  }
}

template <int Width, class Real>
__attribute__((noinline)) void interleave(const Real* __restrict lanes, Real* __restrict row)
{
  for (int lane = 0; lane < kLanes; ++lane)
  {
    for (int x = 0; x < Width; ++x)
    {
      row[lane * Width + x] = lanes[x * kLanes + lane];
    }
  }
}

template <int Width, class Real, int Count>
VKERN_INLINE void loadAligned(const Real* row, LaneArray<Real, Count>& into, int first)
{
  deinterleave<Width>(row, into.row(first));
}

template <int Width, int Stored, class Real, int Count>
VKERN_INLINE void storeAligned(Real* row, const LaneArray<Real, Count>& from, int first)
{
  Real all[kLanes * Width];
  interleave<Width>(from.row(first), all);
  memcpy(row, all, Stored * Width * sizeof(Real));
}

template <class Real>
bool isWholeAndNative(const Row& row, int length)
{
  return row.type == scalarTypeOf<Real>() && row.stride == 1 && row.begin <= 0 && row.end >= length;
}

template <class Real>
__attribute__((noinline)) void loadConverted(const Row& row, Real* values, int length)
{
  const int end = std::clamp(row.end, 0, length);
  std::fill(values + end, values + length, std::numeric_limits<Real>::quiet_NaN());
  visit(row.type,
    [&](auto zero)
    {
      for (int x = 0; x < end; ++x)
      {
        values[x] = static_cast<Real>(*row.at<decltype(zero)>(x));
      }
    });
}

template <class Real>
__attribute__((noinline)) void storeConverted(const Row& row, const Real* values, int length)
{
  visit(row.type,
    [&](auto zero)
    {
      const Row own = row; // A store through the row could otherwise change it.
      for (int x = std::max(own.begin, 0); x < std::min(own.end, length); ++x)
      {
        *own.at<decltype(zero)>(x) = static_cast<decltype(zero)>(values[x]);
      }
    });
}

template <int Width, bool IsNative, class Real, int Count>
VKERN_INLINE void load(const Row& row, LaneArray<Real, Count>& into, int first)
{
  Real converted[kLanes * Width];
  const bool isReady = isWholeAndNative<Real>(row, kLanes * Width);
  if (!isReady)
  {
    loadConverted(row, converted, kLanes * Width);
  }
  deinterleave<Width>(isReady ? row.at<Real>(0) : converted, into.row(first));
}

template <int Width, bool IsNative, class Real, int Count>
VKERN_INLINE void store(const Row& row, const LaneArray<Real, Count>& from, int first)
{
  Real unconverted[kLanes * Width];
  const bool isReady = isWholeAndNative<Real>(row, kLanes * Width);
  interleave<Width>(from.row(first), isReady ? row.at<Real>(0) : unconverted);
  if (!isReady)
  {
    storeConverted(row, unconverted, kLanes * Width);
  }
}

#endif

} // namespace pyramid

VKERN_TARGET_END
