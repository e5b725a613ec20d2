// Computes one group of a level from the next coarser level, for the encoder and the decoder alike.
//
// The group sweeps along y. The pass along z completes the coarser level's rows, the pass along y
// adds the rows between them, and the pass along x doubles the length of every row. Only that last
// pass needs other lanes.
#pragma once

#include "pyramid/format/Prefetch.h"
#include "pyramid/prediction/Predictor.h"
#include "pyramid/prediction/Rows.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

template <class Real, int Dims, bool IsPlain, bool Encodes>
class Refinement
{
public:
  VKERN_INLINE Refinement(
    const Chunk<Real>& chunk, const Group& group, const Constants<Real>& constants)
    : chunk_(chunk)
    , group_(group)
    , space_(chunk.space.group(group.number()))
    , coarser_(kGeometry, group.level + 1)
    , own_(kGeometry, group.level)
    , values_(Window<Real, Dims>::onValues(chunk, group))
    , decoded_(Window<Real, Dims>::onDecoded(chunk, group))
    , blocks_(kGeometry, chunk.size)
    , halvesSteps_(!IsPlain && chunk.space.halvesSteps)
    , quantizer_(constants, group.level, chunk.space.hasLabels)
    , alongZ_(inherited(0))
    , alongY_(inherited(1))
    , alongX_(inherited(2))
  {
  }

  VKERN_INLINE void run()
  {
    const int end = group_.firstRow + group_.rows;
    const int coarserRows = Group::coarsened(group_.size[1], 1);
    Half before;
    VKERN_ROLLED
    for (int row = group_.firstRow; Dims == 1 && row < end; ++row)
    {
      completeCoarserRow(row, before);
      finishRow(row, before, [] {});
    }

    // The pass along y needs two coarser rows on each side, so those are completed ahead of it.
    Half after;
    Half farAfter;
    VKERN_ROLLED
    for (int row = group_.firstRow - 6; Dims > 1 && row < end; row += 2)
    {
      prefetchAfter(row);
      const Half farBefore = before;
      before = after;
      after = farAfter;
      if (const int ahead = row / 2 + 2; ahead >= 0 && ahead < coarserRows)
      {
        completeCoarserRow(ahead, farAfter);
      }
      if (row >= group_.firstRow)
      {
        finishRow(row, before, [] {});
      }
      if (row >= group_.firstRow && row + 1 < end)
      {
        Half between;
        const auto stencilOf = [&](int i, int lane)
        {
          return Stencil<Real>::at(row / 2, coarserRows, farBefore.get(i, lane),
            before.get(i, lane), after.get(i, lane), farAfter.get(i, lane));
        };
        finishRow(row + 1, between, [&] { fillAlongY(row + 1, stencilOf, between); });
      }
    }
    alongZ_.bequeath(space_.weights);
    alongY_.bequeath(space_.weights + kWeightsPerPass);
    alongX_.bequeath(space_.weights + 2 * kWeightsPerPass);
  }

private:
  using V = Reals<Real>;

  static constexpr Geometry kGeometry{ Dims };
  static constexpr int kLaneWidth = kGeometry.laneWidth();
  static constexpr int kLaneDepth = kGeometry.laneDepth();
  static constexpr int kHalf = kSliceValues / 2;
  static constexpr int kHalfWidth = kLaneWidth / 2;

  /// The values of a slice at even x, or at odd x.
  using Half = LaneArray<Real, kHalf>;

  VKERN_INLINE auto inherited(int pass) const -> const Real (*)[kLanes]
  {
    const int level = group_.level + 1;
    return level == Geometry{ Dims }.levels()
      ? nullptr
      : chunk_.space.group(Geometry{ Dims }.firstGroupAt(level) + group_.part / 2).weights +
        pass * kWeightsPerPass;
  }

  /// Asks for what the turn after the one at `row` is the first to read.
  VKERN_INLINE void prefetchAfter([[maybe_unused]] int row) const
  {
#ifdef __CUDACC__
    if (group_.level > 0) // On the small levels this costs more than it saves.
    {
      return;
    }
    const int next = row + 2;
    const int lane = threadIdx.x;
    VKERN_UNROLL
    for (int plane = -1; plane < (Dims == 3 ? 4 : 0); ++plane)
    {
      const int nearest = Dims == 3 ? larger(group_.firstPlane / 2 + plane, 0) : 0;
      prefetch(chunk_.space.coarse + coarser_.offsetOf(next / 2 + 2, nearest) + lane * kHalfWidth);
    }
    if (Encodes && next >= group_.firstRow - 4 && next < group_.firstRow + group_.rows)
    {
      const char* values = static_cast<const char*>(values_.view.data);
      const int valueBytes = IsPlain ? sizeof(Real) : chunk_.job.literals.valueBytes;
      VKERN_UNROLL
      for (int plane = 0; plane < kLaneDepth; ++plane)
      {
        prefetch(
          values + valueBytes * values_.offsetOf(lane * kLaneWidth, next + plane % 2 * 4, plane));
        prefetch(values + valueBytes * values_.offsetOf(lane * kLaneWidth, next + 1, plane));
      }
    }
    if constexpr (!Encodes)
    {
      const int number = larger(next - group_.firstRow, 0);
      prefetch(&space_.symbolAt(kFirstRunOfZ * kRunLength + larger(2 * next + 8, 0), lane));
      prefetch(&space_.symbolAt(kFirstRunOfY * kRunLength + number / 2 * kHalf, lane));
      prefetch(&space_.symbolAt(kFirstRunOfX * kRunLength + number * kHalf, lane));
      prefetch(&space_.symbolAt(kFirstRunOfX * kRunLength + (number + 1) * kHalf, lane));
    }
#endif
  }

  /// Codes one row of a pass. Value i has the index `inSlice(i)` in the slice, and `keep` receives
  /// its scaled value.
  template <int Count, int Side, bool LooksUp, class StencilOf, class InSlice, class Keep>
  VKERN_INLINE void codeRow(Predictor<Real, Count, Side, LooksUp>& predictor, int row,
    SymbolRow<Real, Count>& symbols, StencilOf stencilOf, InSlice inSlice, Keep keep)
  {
    const auto code = [&]([[maybe_unused]] auto isOrdinary)
    {
      predictor.predictRow(quantizer_.hasLabels(), stencilOf,
        [&](int i, int lane, const Prediction<Real>& prediction)
        {
          const Ints<Real> halvings =
            halvesSteps_ ? halvingsAt(inSlice(i), row, lane) : Ints<Real>{};
          Reconstruction<Real> coded;
          if constexpr (Encodes)
          {
            Ints<Real> symbol;
            coded = quantizer_.template encode<decltype(isOrdinary)::value>(
              slice_.get(inSlice(i), lane), prediction, halvings, symbol);
            symbols.set(i, lane, symbol);
          }
          else
          {
            coded = quantizer_.decode(symbols.get(i, lane), prediction, halvings);
          }
          keep(i, lane, coded.value);
          return coded;
        });
    };
    constexpr bool kHasShortWay = Encodes && IsPlain && kTarget == Target::Gpu;
    kHasShortWay&& areOrdinary<Count>(inSlice) ? code(std::bool_constant<kHasShortWay>())
                                               : code(std::false_type());
    if constexpr (Encodes)
    {
      symbols.store();
    }
  }

  /// Returns whether the originals of a pass's row are ordinary in all lanes of the GPU's group.
  template <int Count, class InSlice>
  VKERN_INLINE bool areOrdinary([[maybe_unused]] InSlice inSlice) const
  {
    bool are = true;
#ifdef __CUDACC__
    VKERN_UNROLL
    for (int i = 0; i < Count; ++i)
    {
      are &= quantizer_.isOrdinary(slice_.get(inSlice(i), 0));
    }
    are = __all_sync(slice_.ownLanes(), are);
#endif
    return are;
  }

  /// Returns the symbols of a pass's row with this number in the group.
  template <int Count>
  VKERN_INLINE SymbolRow<Real, Count> symbolsOf(int firstRun, int number) const
  {
    SymbolRow<Real, Count> symbols(space_, firstRun * kRunLength + number * Count);
    if constexpr (!Encodes)
    {
      symbols.load();
    }
    return symbols;
  }

  VKERN_INLINE Ints<Real> halvingsAt(int inSlice, int row, int lane) const
  {
    const int level = group_.level;
    const Int3 place =
      group_.unfolded(inSlice % kLaneWidth, row, group_.firstPlane + inSlice / kLaneWidth);
    const int first = blocks_.blockAt({ place[0] << level, place[1] << level, place[2] << level });
    const int stride = (kLaneWidth / kBlockSide) << level;
    return eachLane<Ints<Real>>(lane, [&](int each)
      { return chunk_.space.halvings[smaller(first + each * stride, blocks_.count - 1)]; });
  }

  VKERN_INLINE void completeCoarserRow(int row, Half& evens)
  {
    const Real* coarser = chunk_.space.coarse;
    if constexpr (Dims < 3)
    {
      loadAligned<kHalfWidth>(coarser + coarser_.offsetOf(row, 0), evens, 0);
    }
    else
    {
      constexpr int kPlanesRead = 5;
      const int first = group_.firstPlane / 2;
      const int planes = Group::coarsened(group_.size[2], 1);
      LaneArray<Real, 2 * kPlanesRead> known;
      VKERN_UNROLL
      for (int plane = 0; plane < kPlanesRead; ++plane)
      {
        const int nearest = std::clamp(first + plane - 1, 0, planes - 1);
        loadAligned<2>(coarser + coarser_.offsetOf(row, nearest), known, 2 * plane);
      }
      if constexpr (Encodes)
      {
        load<IsPlain, 2>(values_, 2 * row, slice_);
      }
      auto symbols = symbolsOf<kHalf / 2>(kFirstRunOfZ, row);
      const auto inHalf = [](int i) { return i / 2 * 4 + 2 + i % 2; };
      codeRow(
        alongZ_, 2 * row, symbols,
        [&](int i, int lane)
        {
          return Stencil<Real>::at(first + i / 2, planes, known.get(i, lane),
            known.get(i + 2, lane), known.get(i + 4, lane), known.get(i + 6, lane));
        },
        [&](int i) { return 2 * inHalf(i); },
        [&](int i, int lane, const V& value)
        {
          evens.set(inHalf(i) - 2, lane, known.get(i + 2, lane));
          evens.set(inHalf(i), lane, value);
        });
    }
  }

  template <class StencilOf>
  VKERN_INLINE void fillAlongY(int row, StencilOf stencilOf, Half& evens)
  {
    auto symbols = symbolsOf<kHalf>(kFirstRunOfY, (row - group_.firstRow) / 2);
    codeRow(
      alongY_, row, symbols, stencilOf, [](int i) { return 2 * i; },
      [&](int i, int lane, const V& value) { evens.set(i, lane, value); });
  }

  /// Codes and stores a row. `fillEvens` is called first, once the row's inputs are on their way.
  template <class FillEvens>
  VKERN_INLINE void finishRow(int row, const Half& evens, FillEvens fillEvens)
  {
    if constexpr (Encodes)
    {
      load<IsPlain, 1>(values_, row, slice_);
    }
    auto symbols = symbolsOf<kHalf>(kFirstRunOfX, row - group_.firstRow);
    fillEvens();
    const int known = Group::coarsened(group_.width(row), 1);
    codeRow(
      alongX_, row, symbols,
      [&](int i, int lane)
      {
        const int x = i % kHalfWidth;
        const auto at = [&](int step) -> V
        {
          return x + step < 0       ? evens.ofPrevious(i + step + kHalfWidth, lane)
            : x + step < kHalfWidth ? evens.get(i + step, lane)
                                    : evens.ofNext(i + step - kHalfWidth, lane);
        };
        const auto index = eachLane<Ints<Real>>(0, [](int each) { return each * kHalfWidth; }) +
          (lane * kHalfWidth + x);
        return Stencil<Real>::of(
          at(-1), at(0), at(1), at(2), index > 0, index + 1 < known, index + 2 < known);
      },
      [](int i) { return 2 * i + 1; },
      [&](int i, int lane, const V& value)
      {
        slice_.set(2 * i, lane, evens.get(i, lane));
        slice_.set(2 * i + 1, lane, value);
      });
    storeSlice(row);
  }

  VKERN_INLINE void storeSlice(int row)
  {
    if (group_.level > chunk_.job.finestLevel)
    {
      VKERN_UNROLL
      for (int plane = 0; plane < kLaneDepth; ++plane)
      {
        if (plane < group_.planes)
        {
          storeAligned<kLaneWidth, Dims == 1 ? kLanes : kLanes / 2>(chunk_.space.coarse +
              own_.offsetOf(Dims == 1 ? 2 * row : row, group_.firstPlane + plane),
            slice_, plane * kLaneWidth);
        }
      }
      return;
    }
    if (!decoded_.hasRow(row))
    {
      return;
    }
    forEachPart<Real>(
      [&](int lane)
      {
        VKERN_UNROLL
        for (int i = 0; i < kSliceValues; ++i)
        {
          slice_.set(i, lane, quantizer_.unscaled(slice_.get(i, lane)));
        }
      });
    store<IsPlain>(decoded_, row, slice_);
  }

  const Chunk<Real>& chunk_;
  const Group& group_;
  GroupSpace<Real>& space_;
  CoarseLevel coarser_;
  CoarseLevel own_;
  Window<Real, Dims> values_;
  Window<Real, Dims> decoded_;
  BlockGrid blocks_;
  bool halvesSteps_;
  Quantizer<Real, IsPlain> quantizer_;

  Predictor<Real, kHalf / 2, 0, true> alongZ_;
  Predictor<Real, kHalf, Dims == 3 ? 2 : 1, false> alongY_;
  Predictor<Real, kHalf, Dims == 3 ? 2 : 1, (Dims > 1)> alongX_;

  /// Holds a row's originals while it is coded, and then its results.
  LaneArray<Real, kSliceValues> slice_;
};

/// Refines a group, unless it is empty or not needed. All lanes of the group must call this.
template <int Dims, bool IsPlain, bool Encodes, class Real>
VKERN_INLINE void refine(
  const Chunk<Real>& chunk, int level, int part, const Constants<Real>& constants)
{
  const Group group({ Dims }, chunk.size, level, part);
  if (!group.isEmpty() && (Encodes || (!chunk.space.isDamaged && chunk.needs(group))))
  {
    Refinement<Real, Dims, IsPlain, Encodes>(chunk, group, constants).run();
  }
}

/// Makes the chunk's first value the level above all others.
template <class Real>
VKERN_INLINE void startPyramid(const Chunk<Real>& chunk, const Constants<Real>& constants)
{
  const CoarseLevel top(chunk.job.geometry, chunk.job.geometry.levels());
  const Real first =
    smaller(constants.scaledHighest, larger(constants.scaledLowest, chunk.space.firstScaled));
  for (int x = 0; x < top.pitch; ++x)
  {
    chunk.space.coarse[top.start + x] = first;
  }
}

} // namespace pyramid

VKERN_TARGET_END
