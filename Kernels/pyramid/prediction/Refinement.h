// Computes one group of a level from the next coarser level, for the encoder and the decoder alike.
//
// The group sweeps along y. The pass along z completes the coarser level's rows, the pass along y
// adds the rows between them, and the pass along x doubles the length of every row. Only that last
// pass needs other lanes.
#pragma once

#include "pyramid/prediction/Predictor.h"
#include "pyramid/prediction/Rows.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

/// Reads the originals in a row of a group. With a `planeStep` of two, only odd planes are read.
template <int Dims, bool IsNative, class Real>
VKERN_INLINE void loadSlice(const Chunk<Real>& chunk, const Group& group, int row, int planeStep,
  LaneArray<Real, kSliceValues>& slice)
{
  constexpr int kLaneWidth = Geometry{ Dims }.laneWidth();
  VKERN_UNROLL
  for (int plane = planeStep - 1; plane < kSliceValues / kLaneWidth; plane += planeStep)
  {
    const Index3 start =
      chunk.inValues(group.unfolded(0, row, group.firstPlane + plane), group.level);
    load<kLaneWidth, IsNative>(
      { chunk.job.values, start, group.level, 0, plane < group.planes ? group.width(row) : 0 },
      slice, plane * kLaneWidth);
  }
}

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
    // The pass along y needs two coarser rows on each side, so those are completed ahead of it.
    Half farBefore;
    Half before;
    Half after;
    Half farAfter;
    const int coarserRows = Group::coarsened(group_.size[1], 1);
    VKERN_ROLLED
    for (int row = group_.firstRow - (Dims > 1 ? 6 : 0); row < group_.firstRow + group_.rows; ++row)
    {
      if (Dims == 1)
      {
        completeCoarserRow(row, before);
      }
      else if (row % 2 == 0)
      {
        farBefore = before;
        before = after;
        after = farAfter;
        if (const int ahead = row / 2 + 2; ahead >= 0 && ahead < coarserRows)
        {
          completeCoarserRow(ahead, farAfter);
        }
      }
      if (row < group_.firstRow)
      {
        continue;
      }
      if constexpr (Encodes)
      {
        loadSlice<Dims, IsPlain>(chunk_, group_, row, 1, slice_);
      }
      Half evens = before;
      if (Dims > 1 && row % 2 == 1)
      {
        alongY_.predictRow(
          quantizer_.hasLabels(),
          [&](int i, int lane)
          {
            return Stencil<Real>::at(row / 2, coarserRows, farBefore.get(i, lane),
              before.get(i, lane), after.get(i, lane), farAfter.get(i, lane));
          },
          [&](int i, int lane, const Prediction<Real>& prediction)
          {
            const int slot = kFirstRunOfY * kRunLength + (row - group_.firstRow) / 2 * kHalf + i;
            const Reconstruction<Real> coded = code(slot, 2 * i, row, lane, prediction);
            evens.set(i, lane, coded.value);
            return coded;
          });
      }
      fillAlongX(row, evens);
      storeSlice(row);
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

  /// Codes the value with the index `inSlice` in a row.
  VKERN_INLINE Reconstruction<Real> code(
    int slot, int inSlice, int row, int lane, const Prediction<Real>& prediction)
  {
    using Symbol = typename Symbols<Real>::Type;
    const Ints<Real> halvings = halvesSteps_ ? halvingsAt(inSlice, row, lane) : Ints<Real>{};
    if constexpr (Encodes)
    {
      Ints<Real> symbol;
      const Reconstruction<Real> coded =
        quantizer_.encode(slice_.get(inSlice, lane), prediction, halvings, symbol);
      storePart(space_.symbols[slot], lane, convert<Lanes<Symbol, kWidth<Real>>>(symbol));
      return coded;
    }
    else
    {
      return quantizer_.decode(
        convert<Ints<Real>>(loadPart<Real>(space_.symbols[slot], lane)), prediction, halvings);
    }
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
        loadSlice<Dims, IsPlain>(chunk_, group_, 2 * row, 2, slice_);
      }
      alongZ_.predictRow(
        quantizer_.hasLabels(),
        [&](int i, int lane)
        {
          return Stencil<Real>::at(first + i / 2, planes, known.get(i, lane),
            known.get(i + 2, lane), known.get(i + 4, lane), known.get(i + 6, lane));
        },
        [&](int i, int lane, const Prediction<Real>& prediction)
        {
          const int inHalf = i / 2 * 4 + 2 + i % 2;
          const Reconstruction<Real> coded =
            code(4 * row + i, 2 * inHalf, 2 * row, lane, prediction);
          evens.set(inHalf - 2, lane, known.get(i + 2, lane));
          evens.set(inHalf, lane, coded.value);
          return coded;
        });
    }
  }

  /// Leaves the row's scaled values in `slice_`.
  VKERN_INLINE void fillAlongX(int row, const Half& evens)
  {
    const int known = Group::coarsened(group_.width(row), 1);
    alongX_.predictRow(
      quantizer_.hasLabels(),
      [&](int i, int lane)
      {
        const int x = i % kHalfWidth;
        const auto at = [&](int step)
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
      [&](int i, int lane, const Prediction<Real>& prediction)
      {
        const int slot = kFirstRunOfX * kRunLength + (row - group_.firstRow) * kHalf + i;
        const Reconstruction<Real> coded = code(slot, 2 * i + 1, row, lane, prediction);
        slice_.set(2 * i, lane, evens.get(i, lane));
        slice_.set(2 * i + 1, lane, coded.value);
        return coded;
      });
  }

  VKERN_INLINE void storeSlice(int row)
  {
    const Job& job = chunk_.job;
    if (group_.level > job.finestLevel)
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
    const Index3 start =
      chunk_.inDecoded(chunk_.inValues(group_.unfolded(0, row, group_.firstPlane), group_.level));
    if (start[1] < 0 || start[1] >= job.shown.size[1])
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
    const auto inRow = [&](Index x)
    { return static_cast<int>(std::clamp<Index>(x - start[0], 0, group_.width(row))); };
    VKERN_UNROLL
    for (int plane = 0; plane < kLaneDepth; ++plane)
    {
      const Index z = start[2] + plane;
      if (plane < group_.planes && z >= 0 && z < job.shown.size[2])
      {
        store<kLaneWidth, IsPlain>(
          { job.decoded, { start[0], start[1], z }, 0, inRow(0), inRow(job.shown.size[0]) }, slice_,
          plane * kLaneWidth);
      }
    }
  }

  const Chunk<Real>& chunk_;
  const Group& group_;
  GroupSpace<Real>& space_;
  CoarseLevel coarser_;
  CoarseLevel own_;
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
