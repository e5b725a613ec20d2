// Looks at a chunk before it is coded: for blocks whose values need a finer step, and for whole
// numbers that are labels and not measurements.
#pragma once

#include "pyramid/prediction/Refinement.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

/// Returns how often the bound must be halved in blocks with these largest magnitudes.
template <class Real>
VKERN_INLINE Ints<Real> halvingsFor(Reals<Real> largest, const Constants<Real>& constants)
{
  using V = Reals<Real>;
  constexpr Real kUnderflow = std::numeric_limits<Real>::denorm_min();
  const V allowed = larger(splat<V>(constants.noiseFloor), largest * constants.share - kUnderflow);
  const Ints<Real> times =
    (bitCast<Ints<Real>>(constants.bound / allowed) >> kMantissaBits<Real>)-kExponentBias<Real> + 1;
  return ((largest == 0) | (allowed >= constants.bound))
    ? Ints<Real>{}
    : smaller(times, splat<Ints<Real>>(IntOf<Real>{ kMaxHalvings }));
}

/// Surveys a group of the finest level. All its lanes must call this.
template <int Dims, class Real>
VKERN_INLINE void survey(const Chunk<Real>& chunk, int part, const Constants<Real>& constants)
{
  using V = Reals<Real>;
  constexpr int kLaneWidth = Geometry{ Dims }.laneWidth();
  constexpr int kBlocks = kLaneWidth / kBlockSide; // side by side in a lane
  const Group group({ Dims }, chunk.size, 0, part);
  const BlockGrid blocks({ Dims }, chunk.size);
  const auto window = Window<Real, Dims>::onValues(chunk, group);
  LaneArray<Real, kSliceValues> slice;
  LaneArray<Real, kBlocks> largest;
  LaneArray<Real, 3> counts; // of changes, adjacent changes and halvings
  const int end = group.firstRow + (group.isEmpty() ? 0 : group.rows);
  VKERN_ROLLED
  for (int row = group.firstRow; row < end; ++row)
  {
    load<false, 1>(window, row, slice);
    const auto countChanges = [&](int lane)
    {
      V before{};
      VKERN_UNROLL
      for (int i = 1; i < kSliceValues; ++i)
      {
        const auto differs = magnitude(slice.get(i, lane) - slice.get(i - 1, lane)) > 0;
        const V change = i % kLaneWidth == 0 ? V{} : differs ? splat<V>(Real{ 1 }) : V{};
        counts.set(0, lane, counts.get(0, lane) + change);
        counts.set(1, lane, counts.get(1, lane) + change * before);
        before = change;
      }
    };
    const auto measureBlocks = [&](int lane)
    {
      VKERN_UNROLL
      for (int i = 0; i < kSliceValues; ++i)
      {
        V value = slice.get(i, lane);
        value = ((value >= constants.lowest) & (value <= constants.highest)) ? value : V{};
        VKERN_ROLLED
        for (int fill = 0; fill < constants.innerFillCount; ++fill)
        {
          value = value == constants.innerFills[fill] ? V{} : value;
        }
        const int block = i % kLaneWidth / kBlockSide;
        largest.set(block, lane, larger(largest.get(block, lane), magnitude(value)));
      }
      if (Dims > 1 && row % kBlockSide < kBlockSide - 1 && row < end - 1)
      {
        return;
      }
      std::uint8_t* halvings =
        chunk.space.halvings + blocks.blockAt(group.unfolded(0, row, group.firstPlane));
      VKERN_UNROLL
      for (int block = 0; block < kBlocks; ++block)
      {
        const Ints<Real> times = halvingsFor(largest.get(block, lane), constants);
        for (int each = 0; each < kWidth<Real>; ++each)
        {
          halvings[(lane + each) * kBlocks + block] = laneOf(times, each);
        }
        counts.set(2, lane, counts.get(2, lane) + toReal<Real>(times));
        largest.set(block, lane, V{});
      }
    };
    constants.halvesSteps ? forEachPart<Real>(measureBlocks) : forEachPart<Real>(countChanges);
  }
  forEachPart<Real>(
    [&](int lane)
    {
      for (int each = 0; each < kWidth<Real>; ++each)
      {
        const auto count = [&](int which)
        { return static_cast<std::uint16_t>(laneOf(counts.get(which, lane), each)); };
        chunk.space.group(part).surveys[lane + each] = { count(0), count(1), count(2) > 0 };
      }
    });
}

template <class Real>
VKERN_HOST_DEVICE bool needsSurvey(const Constants<Real>& constants)
{
  return constants.halvesSteps || constants.scale == Scale::Whole;
}

/// Decides how to code a chunk, and takes its first value.
template <class Real>
VKERN_INLINE void beginChunk(const Chunk<Real>& chunk, const Constants<Real>& constants)
{
  const Job& job = chunk.job;
  ChunkSpace<Real>& space = chunk.space;
  int changes = 0;
  int adjacentChanges = 0;
  bool halvesSteps = false;
  for (int part = 0; needsSurvey(constants) && part < job.geometry.groupsAt(0); ++part)
  {
    for (const LaneSurvey& lane : space.group(part).surveys)
    {
      changes += lane.changes;
      adjacentChanges += lane.adjacentChanges;
      halvesSteps |= lane.halvesSteps;
    }
  }
  space.halvesSteps = halvesSteps;
  space.hasLabels = constants.scale == Scale::Whole && 2 * adjacentChanges <= changes;

  const Real first = visit(job.values.type, [&](auto zero)
    { return toCoded<Real>(*job.values.at<decltype(zero)>(chunk.origin), chunk.palette()); });
  using V = Reals<Real>;
  const bool isOrdinary = first >= constants.lowest && first <= constants.highest;
  const Quantizer<Real, false> quantizer(constants, 0, false);
  const V near =
    isOrdinary ? quantizer.withinScale(quantizer.aimOf(splat<V>(first), splat<V>(Real{ 1 }))) : V{};
  const auto halvings = splat<Ints<Real>>(IntOf<Real>{ halvesSteps ? space.halvings[0] : 0 });
  Ints<Real> symbol;
  const V scaled =
    quantizer.encode(splat<V>(first), { near, near, V{} + 1 }, halvings, symbol).value;
  space.firstScaled = laneOf(scaled, 0);
  space.startsWithLiteral = laneOf(symbol, 0) == Symbols<Real>::kLiteral;
  space.firstBits = job.literals.load(job.exact, chunk.origin);
  startPyramid(chunk, constants);
}

} // namespace pyramid

VKERN_TARGET_END
