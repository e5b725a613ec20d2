// Moves rows between memory and a LaneArray. Each lane takes a few consecutive values of a row.
#pragma once

#include "pyramid/prediction/LaneArray.h"

#include <limits>

VKERN_TARGET_BEGIN

namespace pyramid
{

template <class Real, class T>
VKERN_INLINE Real toCoded(T value, const Palette* palette)
{
  return palette ? palette->numberOf<Real>(value) : static_cast<Real>(value);
}

template <class T, class Real>
VKERN_INLINE T fromCoded(Real number, const Palette* palette)
{
  return palette ? palette->valueOf<T>(number) : static_cast<T>(number);
}

/// Where a group lies in an array of any type. Rows count from the level's first, and planes from
/// the group's. Only the values within the ranges exist.
template <class Real, int Dims>
struct Window
{
  VKERN_INLINE Window(const View& view, const Palette* palette, int spacing, Index offset,
    const Int3& begin, const Int3& end)
    : view(view)
    , palette(palette)
    , spacing(spacing)
    , offset(offset)
    , begin(begin)
    , end(end)
  {
#ifdef __CUDACC__
    constexpr int kLaneWidth = Geometry{ Dims }.laneWidth();
    const int left = threadIdx.x * kLaneWidth;
    const Index strides = (Dims > 1 ? view.stride[1] : 0) | (Dims > 2 ? view.stride[2] : 0);
    Real* first = static_cast<Real*>(view.data) + offset + left;
    const bool hasPackets = isNative() && strideOn(0) == 1 &&
      (reinterpret_cast<std::uintptr_t>(first) | strides * sizeof(Real)) % 16 == 0 &&
      begin[2] == 0 && end[2] == Geometry{ Dims }.laneDepth() && (Dims == 1 || covers(left, 0));
    packets = hasPackets ? first : nullptr;

    // The compiler would save these registers, and compute all of the above for every row.
    asm("" : "+l"(packets));
    VKERN_UNROLL
    for (int axis = 0; axis < 3; ++axis)
    {
      asm("" : "+r"(this->begin[axis]), "+r"(this->end[axis]));
    }
#endif
  }

  /// Returns the window on the originals of a group.
  static VKERN_INLINE Window onValues(const Chunk<Real>& chunk, const Group& group)
  {
    const View& view = chunk.job.values;
    return { view, chunk.palette(), group.level,
      view.offsetOf(chunk.inValues({ 0, 0, group.firstPlane }, group.level)), { 0, 0, 0 },
      { group.size[0], group.size[1], group.planes } };
  }

  /// Returns the window on the decoded values of a group of the job's finest level.
  static VKERN_INLINE Window onDecoded(const Chunk<Real>& chunk, const Group& group)
  {
    const Job& job = chunk.job;
    const Index3 start = chunk.inDecoded(chunk.inValues({ 0, 0, group.firstPlane }, group.level));
    const auto inGroup = [&](const Index3& position)
    {
      const auto on = [&](int axis, int length)
      { return static_cast<int>(std::clamp<Index>(position[axis] - start[axis], 0, length)); };
      return Int3{ on(0, group.size[0]), on(1, group.size[1]), on(2, group.planes) };
    };
    return { job.decoded, chunk.palette(), 0, job.decoded.offsetOf(start), inGroup({}),
      inGroup(job.shown.size) };
  }

  /// Returns whether the array holds the very numbers that are coded.
  VKERN_INLINE bool isNative() const { return view.type == scalarTypeOf<Real>() && !palette; }

  VKERN_INLINE Index strideOn(int axis) const { return view.stride[axis] * (1 << spacing); }

  /// Returns how far a row starts along x, which is not zero only if one axis is folded into rows.
  static VKERN_INLINE int startOf(int row)
  {
    return Dims == 1 ? row * Geometry{ 1 }.rowLength() : 0;
  }

  VKERN_INLINE Index offsetOf(int x, int row, int plane) const
  {
    return offset + (startOf(row) + x) * strideOn(0) + (Dims > 1 ? row * strideOn(1) : 0) +
      (Dims > 2 ? plane * strideOn(2) : 0);
  }

  VKERN_INLINE bool hasRow(int row) const
  {
    return Dims == 1 ? end[1] > 0 : row >= begin[1] && row < end[1];
  }
  VKERN_INLINE bool hasPlane(int plane) const { return plane >= begin[2] && plane < end[2]; }

#ifdef __CUDACC__
  /// Returns whether a row has all values of the lane that starts at `left`.
  VKERN_INLINE bool covers(int left, int row) const
  {
    return begin[0] <= startOf(row) + left &&
      startOf(row) + left + Geometry{ Dims }.laneWidth() <= end[0];
  }

  VKERN_INLINE bool hasPacketsIn(int row) const
  {
    return packets && (Dims > 1 || covers(threadIdx.x * Geometry{ Dims }.laneWidth(), row));
  }

  VKERN_INLINE Real* packetAt(int row, int plane) const
  {
    __builtin_assume(__isGlobal(packets));
    return packets + (Dims == 1 ? startOf(row) : row * view.stride[1]) + plane * view.stride[2];
  }

  /// Points to this thread's first value, if its values in every plane are aligned and contiguous.
  Real* packets;
#endif

  const View& view;
  const Palette* palette; // may be null
  int spacing;            // Every 2^spacing-th value of the view is taken.
  Index offset;
  Int3 begin;
  Int3 end;
};

#ifdef __CUDACC__

template <class Real, int Width>
struct alignas(Width * sizeof(Real) < 16 ? Width * sizeof(Real) : 16) Packet
{
  Real values[Width];
};

template <int Width, class Real, int Count>
VKERN_INLINE void loadPacket(const Real* values, LaneArray<Real, Count>& into, int first)
{
  const auto packet = *reinterpret_cast<const Packet<Real, Width>*>(values);
  VKERN_UNROLL
  for (int x = 0; x < Width; ++x)
  {
    into.values[first + x] = packet.values[x];
  }
}

template <int Width, class Real, int Count>
VKERN_INLINE void storePacket(Real* values, const LaneArray<Real, Count>& from, int first)
{
  Packet<Real, Width> packet;
  VKERN_UNROLL
  for (int x = 0; x < Width; ++x)
  {
    packet.values[x] = from.values[first + x];
  }
  *reinterpret_cast<Packet<Real, Width>*>(values) = packet;
}

/// Reads `Width` values for each lane, which get the indices from `first` on.
template <int Width, class Real, int Count>
VKERN_INLINE void loadAligned(const Real* row, LaneArray<Real, Count>& into, int first)
{
  loadPacket<Width>(row + threadIdx.x * Width, into, first);
}

/// Stores the first `Stored` lanes.
template <int Width, int Stored, class Real, int Count>
VKERN_INLINE void storeAligned(Real* row, const LaneArray<Real, Count>& from, int first)
{
  if (threadIdx.x < Stored)
  {
    storePacket<Width>(row + threadIdx.x * Width, from, first);
  }
}

template <class Real>
__device__ __noinline__ Real loadConverted(
  const void* data, ScalarType type, const Palette* palette, Index offset)
{
  return visit(type, [&](auto zero) -> Real
    { return toCoded<Real>(static_cast<const decltype(zero)*>(data)[offset], palette); });
}

template <class Real>
__device__ __noinline__ void storeConverted(
  void* data, ScalarType type, const Palette* palette, Index offset, Real value)
{
  visit(type, [&](auto zero)
    { static_cast<decltype(zero)*>(data)[offset] = fromCoded<decltype(zero)>(value, palette); });
}

/// Reads a row of every plane, or of the odd planes if `PlaneStep` is two. Values that do not exist
/// are NaN. If `IsNative`, the array must have the type Real.
template <bool IsNative, int PlaneStep, int Dims, class Real>
VKERN_INLINE void load(
  const Window<Real, Dims>& window, int row, LaneArray<Real, kSliceValues>& slice)
{
  constexpr int kLaneWidth = Geometry{ Dims }.laneWidth();
  const auto* data = static_cast<const Real*>(window.view.data);
  const bool isNative = IsNative || window.isNative();
  const int left = threadIdx.x * kLaneWidth;
  if (window.hasPacketsIn(row))
  {
    VKERN_UNROLL
    for (int plane = PlaneStep - 1; plane < kSliceValues / kLaneWidth; plane += PlaneStep)
    {
      loadPacket<kLaneWidth>(window.packetAt(row, plane), slice, plane * kLaneWidth);
    }
    return;
  }
  VKERN_UNROLL
  for (int i = 0; i < kSliceValues; ++i)
  {
    if (const int plane = i / kLaneWidth; plane % PlaneStep == PlaneStep - 1)
    {
      const int x = left + i % kLaneWidth;
      const Index offset = window.offsetOf(x, row, plane);
      slice.values[i] = plane >= window.end[2] || window.startOf(row) + x >= window.end[0]
        ? std::numeric_limits<Real>::quiet_NaN()
        : isNative ? data[offset]
                   : loadConverted<Real>(data, window.view.type, window.palette, offset);
    }
  }
}

template <bool IsNative, int Dims, class Real>
VKERN_INLINE void store(
  const Window<Real, Dims>& window, int row, const LaneArray<Real, kSliceValues>& slice)
{
  constexpr int kLaneWidth = Geometry{ Dims }.laneWidth();
  auto* data = static_cast<Real*>(window.view.data);
  const bool isNative = IsNative || window.isNative();
  if (window.hasPacketsIn(row))
  {
    VKERN_UNROLL
    for (int plane = 0; plane < kSliceValues / kLaneWidth; ++plane)
    {
      storePacket<kLaneWidth>(window.packetAt(row, plane), slice, plane * kLaneWidth);
    }
    return;
  }
  VKERN_UNROLL
  for (int i = 0; i < kSliceValues; ++i)
  {
    const int x = threadIdx.x * kLaneWidth + i % kLaneWidth;
    const int along = window.startOf(row) + x;
    if (window.hasPlane(i / kLaneWidth) && along >= window.begin[0] && along < window.end[0])
    {
      const Index offset = window.offsetOf(x, row, i / kLaneWidth);
      isNative ? void(data[offset] = slice.values[i])
               : storeConverted(data, window.view.type, window.palette, offset, slice.values[i]);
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

/// One plane's part of a row. Only its values from `begin` to before `end` exist.
struct Row
{
  template <class Real, int Dims>
  VKERN_INLINE Row(const Window<Real, Dims>& window, int row, int plane)
    : view(window.view)
    , palette(window.palette)
    , offset(window.offsetOf(0, row, plane))
    , stride(window.strideOn(0))
    , length(Geometry{ Dims }.rowLength())
    , begin(std::max(window.begin[0] - window.startOf(row), 0))
    , end(window.hasPlane(plane) ? std::clamp(window.end[0] - window.startOf(row), 0, length) : 0)
    , isContiguous(window.isNative() && stride == 1 && begin == 0 && end == length)
  {
  }

  template <class T>
  VKERN_INLINE T* start() const
  {
    return static_cast<T*>(view.data) + offset;
  }

  const View& view;
  const Palette* palette;
  Index offset;
  Index stride;
  int length;
  int begin;
  int end;
  bool isContiguous;
};

/// Calls `copy` with the row's stride and palette, as constants that let the compiler vectorize the
/// commonest copies.
template <class Copy>
VKERN_INLINE void withLayoutOf(const Row& row, Copy copy)
{
  row.palette || row.stride > 2 || row.stride < 1 ? copy(row.stride, row.palette)
    : row.stride == 1                             ? copy(1, nullptr)
                                                  : copy(2, nullptr);
}

template <class Real>
__attribute__((noinline, flatten)) void loadConverted(const Row row, Real* __restrict values)
{
  std::fill(values + row.end, values + row.length, std::numeric_limits<Real>::quiet_NaN());
  visit(row.view.type,
    [&](auto zero)
    {
      withLayoutOf(row,
        [&, start = row.start<decltype(zero)>()](Index stride, const Palette* palette)
        {
          for (int x = 0; x < row.end; ++x)
          {
            values[x] = toCoded<Real>(start[x * stride], palette);
          }
        });
    });
}

template <class Real>
__attribute__((noinline, flatten)) void storeConverted(const Row row, const Real* __restrict values)
{
  visit(row.view.type,
    [&](auto zero)
    {
      withLayoutOf(row,
        [&, start = row.start<decltype(zero)>()](Index stride, const Palette* palette)
        {
          for (int x = row.begin; x < row.end; ++x)
          {
            start[x * stride] = fromCoded<decltype(zero)>(values[x], palette);
          }
        });
    });
}

template <bool IsNative, int PlaneStep, int Dims, class Real>
VKERN_INLINE void load(
  const Window<Real, Dims>& window, int number, LaneArray<Real, kSliceValues>& slice)
{
  constexpr int kLaneWidth = Geometry{ Dims }.laneWidth();
  for (int plane = PlaneStep - 1; plane < kSliceValues / kLaneWidth; plane += PlaneStep)
  {
    Real converted[kLanes * kLaneWidth];
    const Row row(window, number, plane);
    if (!row.isContiguous)
    {
      loadConverted(row, converted);
    }
    deinterleave<kLaneWidth>(
      row.isContiguous ? row.start<Real>() : converted, slice.row(plane * kLaneWidth));
  }
}

template <bool IsNative, int Dims, class Real>
VKERN_INLINE void store(
  const Window<Real, Dims>& window, int number, const LaneArray<Real, kSliceValues>& slice)
{
  constexpr int kLaneWidth = Geometry{ Dims }.laneWidth();
  for (int plane = window.begin[2]; plane < window.end[2]; ++plane)
  {
    Real unconverted[kLanes * kLaneWidth];
    const Row row(window, number, plane);
    interleave<kLaneWidth>(
      slice.row(plane * kLaneWidth), row.isContiguous ? row.start<Real>() : unconverted);
    if (!row.isContiguous)
    {
      storeConverted(row, unconverted);
    }
  }
}

#endif

} // namespace pyramid

VKERN_TARGET_END
