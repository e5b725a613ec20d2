#pragma once

#include "zfp/block/BlockAccess.h"
#include "zfp/block/PlaneCoder.h"
#include "zfp/block/Transform.h"

VKERN_TARGET_BEGIN

namespace simd = hwy::HWY_NAMESPACE;

/// Walks through a view's blocks in stream order on the CPU, and moves them in and out of lanes.
template <class Kind>
class BlockWalk
{
public:
  VKERN_USING_BLOCK_LANES(Kind);
  using Access = BlockAccess<Scalar, Kind::kDims>;
  using Block = Values[N];

  explicit BlockWalk(const View& view)
    : view_(view)
    , blocks_(zfp::blocksOf(view.size))
    , left_(product(blocks_))
  {
  }

  /// Returns how many lanes the next load() or store() will use, or zero after the last block.
  int nextCount() const { return static_cast<int>(std::min<Index>(left_, kLanes)); }

  /// Returns the places inside the array, for the block that `lane` loaded or stored last.
  Plane<N> placesInside(int lane) const { return inside_[lane]; }

  VKERN_INLINE void load(Block& values)
  {
    forEachRun([&](const Access& block, int lane) { block.load(&rows_[0][lane], kLanes); },
      [&](const Access& first, int row, int lane, auto count)
      {
        std::memcpy(&rows_[row][lane], first.paddedRow(row), count * sizeof(Row<Scalar>));
        prefetchAfter<0>(first.paddedRow(row) + 4 * count);
      });
    reload(values);
  }

  /// Fills `values` again with the blocks of the last load().
  VKERN_INLINE void reload(Block& values)
  {
    forEachVector(values,
      [](const Scalar* rows, Scalar* lanes)
      {
        simd::Vec<Tag> x, y, z, w;
        simd::LoadInterleaved4(Tag(), rows, x, y, z, w);
        simd::Store(x, Tag(), lanes);
        simd::Store(y, Tag(), lanes + kLanes);
        simd::Store(z, Tag(), lanes + 2 * kLanes);
        simd::Store(w, Tag(), lanes + 3 * kLanes);
      });
  }

  VKERN_INLINE void store(Block& values)
  {
    forEachVector(values,
      [](Scalar* rows, const Scalar* lanes)
      {
        simd::StoreInterleaved4(simd::Load(Tag(), lanes), simd::Load(Tag(), lanes + kLanes),
          simd::Load(Tag(), lanes + 2 * kLanes), simd::Load(Tag(), lanes + 3 * kLanes), Tag(),
          rows);
      });
    forEachRun([&](const Access& block, int lane) { block.store(&rows_[0][lane], kLanes); },
      [&](const Access& first, int row, int lane, auto count)
      {
        if (first.isInside(row))
        {
          std::memcpy(first.rowAt(row), &rows_[row][lane], count * sizeof(Row<Scalar>));
          prefetchAfter<1>(first.rowAt(row) + 4 * count);
        }
      });
  }

private:
  using Tag = simd::CappedTag<Scalar, kLanes>;

  /// Prefetches the next part of a row. The hardware's prefetcher does not keep up with sixteen
  /// rows that are read in bursts.
  template <int ForWriting>
  static VKERN_INLINE void prefetchAfter(const Scalar* next)
  {
    VKERN_UNROLL
    for (std::size_t byte = 0; byte < kLanes * sizeof(Row<Scalar>); byte += 64)
    {
      __builtin_prefetch(reinterpret_cast<const char*>(next) + byte, ForWriting);
    }
  }

  /// Advances over the next blocks. Calls `moveRow` for each row of a run of blocks with complete,
  /// contiguous rows, and `moveBlock` for each of the other blocks.
  template <class MoveBlock, class MoveRow>
  VKERN_INLINE void forEachRun(MoveBlock moveBlock, MoveRow moveRow)
  {
    const int count = nextCount();
    for (int lane = 0; lane < count;)
    {
      const Access first(view_, position_, false);
      const auto run = static_cast<int>(std::min<Index>(first.runLength(), count - lane));
      if (run == 0)
      {
        moveBlock(first, lane);
      }
      for (int row = 0; row < Access::kRows && run > 0; ++row)
      {
        run == kLanes ? moveRow(first, row, 0, std::integral_constant<int, kLanes>{})
                      : moveRow(first, row, lane, run);
      }
      std::fill_n(inside_ + lane, std::max(run, 1), first.template placesInside<Plane<N>>());
      lane += std::max(run, 1);
      position_[0] += std::max(run, 1);
      for (int axis = 0; axis < Kind::kDims - 1 && position_[axis] == blocks_[axis]; ++axis)
      {
        position_[axis] = 0;
        ++position_[axis + 1];
      }
    }
    left_ -= count;
  }

  template <class Move>
  VKERN_INLINE void forEachVector(Block& values, Move move)
  {
    for (int row = 0; row < Access::kRows; ++row)
    {
      for (std::size_t lane = 0; lane < kLanes; lane += simd::Lanes(Tag()))
      {
        move(reinterpret_cast<Scalar*>(&rows_[row]) + 4 * lane,
          reinterpret_cast<Scalar*>(&values[4 * row]) + lane);
      }
    }
  }

  alignas(64) Row<Scalar> rows_[Access::kRows][kLanes] = {};
  Plane<N> inside_[kLanes] = {};
  View view_;
  Index3 blocks_;
  Index3 position_{};
  Index left_;
};

VKERN_TARGET_END
