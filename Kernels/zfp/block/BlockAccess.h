// Moves one block between a strided array and rows of four values.
#pragma once

#include "simd/Lanes.h"
#include "zfp/block/Format.h"

VKERN_TARGET_BEGIN

template <class Scalar>
struct alignas(16) Row
{
  Scalar values[zfp::kBlockSide];
};

/// Stores a row in the array's memory. The GPU version uses assembly, because nvcc would otherwise
/// store the values one by one.
template <class Scalar>
VKERN_INLINE void storeRow(Scalar* to, const Row<Scalar>& row)
{
#ifdef __CUDACC__
  const auto vectors = bitCast<std::array<uint4, sizeof(row) / sizeof(uint4)>>(row);
  VKERN_UNROLL
  for (std::size_t i = 0; i < vectors.size(); ++i)
  {
    const auto [x, y, z, w] = vectors[i];
    asm volatile("st.global.v4.b32 [%0], {%1, %2, %3, %4};" ::"l"(reinterpret_cast<uint4*>(to) + i),
      "r"(x), "r"(y), "r"(z), "r"(w));
  }
#else
  std::memcpy(to, &row, sizeof(row));
#endif
}

/// Returns whether each complete block row in `view` is contiguous, and aligned as a Row must be.
template <class Scalar>
bool hasAlignedRows(const View& view)
{
  constexpr Index kValues = alignof(Row<Scalar>) / sizeof(Scalar);
  return reinterpret_cast<std::uintptr_t>(view.data) % alignof(Row<Scalar>) == 0 &&
    view.stride[0] == 1 && view.stride[1] % kValues == 0 && view.stride[2] % kValues == 0;
}

/// Reads and writes one block of a view. The block's rows are numbered y + 4 z. A value's index in
/// the block, x + 4 y + 16 z, is called its place.
template <class Scalar, int Dims>
class BlockAccess
{
public:
  static constexpr int kRows = zfp::valuesPerBlock(Dims) / zfp::kBlockSide;

  VKERN_INLINE BlockAccess(const View& view, const Index3& block, bool alignedRows)
    : corner_(static_cast<Scalar*>(view.data))
    , valuesLeftInRow_(view.size[0] - block[0] * zfp::kBlockSide)
    , alignedRows_(alignedRows)
  {
    VKERN_UNROLL
    for (int axis = 0; axis < Dims; ++axis)
    {
      const Index first = block[axis] * zfp::kBlockSide;
      stride_[axis] = view.stride[axis];
      size_[axis] = static_cast<int>(std::min<Index>(view.size[axis] - first, 4));
      corner_ += first * stride_[axis];
    }
  }

  /// Reads each row r into rows[r * pitch], and pads a partial block as ZFP does.
  VKERN_INLINE void load(Row<Scalar>* rows, int pitch) const
  {
    if (alignedRows_ && size_[0] == 4)
    {
      VKERN_UNROLL
      for (int row = 0; row < kRows; ++row)
      {
        rows[row * pitch] = *reinterpret_cast<const Row<Scalar>*>(paddedRow(row));
      }
    }
    else if (stride_[0] == 1 && size_[0] == 4)
    {
      loadAt(rows, pitch, { 0, 1, 2, 3 });
    }
    else
    {
      loadAt(rows, pitch, { 0, padded(0, 1), padded(0, 2), padded(0, 3) });
    }
  }

  /// Returns how many blocks along x, starting with this one, have complete rows that are
  /// contiguous in memory.
  VKERN_INLINE Index runLength() const
  {
    return stride_[0] == 1 ? valuesLeftInRow_ / zfp::kBlockSide : 0;
  }

  VKERN_INLINE Scalar valueAt(int place) const
  {
    return rowAt(place >> 2)[(place & 3) * stride_[0]];
  }

  /// Returns a mask of the places that lie inside the array and so are not padding.
  template <class Bits>
  VKERN_INLINE Bits placesInside() const
  {
    Bits places = 1;
    VKERN_UNROLL
    for (int axis = 0; axis < Dims; ++axis)
    {
      const int step = 1 << 2 * axis;
      const Bits first = places;
      VKERN_UNROLL
      for (int i = 1; i < 4; ++i)
      {
        places |= i < size_[axis] ? first << i * step : 0;
      }
    }
    return places;
  }

  /// Writes the block from rows that are laid out as in load(). Padding is not written.
  VKERN_INLINE void store(const Row<Scalar>* rows, int pitch) const
  {
    if (alignedRows_ && size_[0] == 4)
    {
      VKERN_UNROLL
      for (int row = 0; row < kRows; ++row)
      {
        if (isInside(row))
        {
          storeRow(rowAt(row), rows[row * pitch]);
        }
      }
    }
    else if (stride_[0] == 1 && size_[0] == 4)
    {
      storeAt(rows, pitch, 1, 4);
    }
    else
    {
      storeAt(rows, pitch, stride_[0], size_[0]);
    }
  }

  VKERN_INLINE const Scalar* paddedRow(int row) const
  {
    return corner_ + padded(2, row / 4) + padded(1, row % 4);
  }

  VKERN_INLINE bool isInside(int row) const { return row % 4 < size_[1] && row / 4 < size_[2]; }
  VKERN_INLINE Scalar* rowAt(int row) const
  {
    return corner_ + row / 4 * stride_[2] + row % 4 * stride_[1];
  }

private:
  /// Returns the offset of the value to read for position `i` along `axis`.
  /// ZFP pads (a) to (a a a a), (a b) to (a b b a), and (a b c) to (a b c a).
  VKERN_INLINE Index padded(int axis, int i) const
  {
    const int size = size_[axis];
    return (i == 0 || i < size ? i : i == 2 ? size - 1 : 0) * stride_[axis];
  }

  VKERN_INLINE void loadAt(Row<Scalar>* rows, int pitch, const std::array<Index, 4>& offsets) const
  {
    VKERN_UNROLL
    for (int row = 0; row < kRows; ++row)
    {
      const Scalar* first = paddedRow(row);
      rows[row * pitch] = { first[offsets[0]], first[offsets[1]], first[offsets[2]],
        first[offsets[3]] };
    }
  }

  VKERN_INLINE void storeAt(const Row<Scalar>* rows, int pitch, Index stride, int count) const
  {
    VKERN_UNROLL
    for (int row = 0; row < kRows; ++row)
    {
      if (isInside(row))
      {
        const Row<Scalar> copy = rows[row * pitch];
        Scalar* first = rowAt(row);
        VKERN_UNROLL
        for (int x = 0; x < 4; ++x)
        {
          if (x < count)
          {
            first[x * stride] = copy.values[x];
          }
        }
      }
    }
  }

  Scalar* corner_;
  Index valuesLeftInRow_;
  Index stride_[3] = {};
  int size_[3] = { 1, 1, 1 };
  bool alignedRows_;
};

VKERN_TARGET_END
