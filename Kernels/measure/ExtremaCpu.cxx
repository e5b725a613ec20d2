#include "measure/ExtremaKernels.h"
#include "measure/LowestTwo.h"

VKERN_TARGET_BEGIN

namespace
{

/// The rows of `view` hold `period` components in turn, and so do the lanes of every period-th
/// vector. This adds those vectors, from number `phase` on, to the components' `extrema`.
template <class Scalar>
void searchVectors(const View& view, int period, int phase, const Fills& fills, Extrema* extrema)
{
  constexpr int kLanes = kWidth<Scalar>;
  constexpr int kVectorsAhead = 4096 / (kLanes * sizeof(Scalar));
  using Values = Lanes<Scalar, kLanes>;
  const Values infinity = splat<Values>(std::numeric_limits<Scalar>::infinity());
  const Values nan = splat<Values>(std::numeric_limits<Scalar>::quiet_NaN());
  const auto componentIn = [&](int lane) { return (phase * kLanes + lane) % period; };
  const std::vector<Scalar> typedFills(fills.begin(), fills.end());
  const int prefetched = phase == 0 ? period : 0; // the later phases find the tile in the cache
  LowestTwo<Values> low{ infinity, infinity };
  LowestTwo<Values> negatedHigh = low;
  decltype(nan < nan) counts{};

  for (Index row = 0; row < view.size[1] * view.size[2]; ++row)
  {
    const Scalar* first = view.at<Scalar>({ 0, row % view.size[1], row / view.size[1] });
    for (Index x = phase * kLanes; x < view.size[0]; x += period * kLanes)
    {
      Values values = nan;
      if (view.stride[0] == 1 && x + kLanes <= view.size[0])
      {
        for (int vector = 0; vector < prefetched; ++vector)
        {
          __builtin_prefetch(first + x + (kVectorsAhead + vector) * kLanes, 0, 2);
        }
        std::memcpy(&values, first + x, sizeof(values));
      }
      else
      {
        Values gathered = nan;
        for (int lane = 0; lane < std::min<Index>(kLanes, view.size[0] - x); ++lane)
        {
          setLane(gathered, lane, first[(x + lane) * view.stride[0]]);
        }
        values = gathered;
      }
      values = magnitude(values) < infinity ? values : nan;
      for (const Scalar fill : typedFills)
      {
        values = values == fill ? nan : values;
      }
      counts = values < infinity ? counts + 1 : counts;
      low.add(values);
      negatedHigh.add(-values);
    }
  }

  for (int lane = 0; lane < kLanes; ++lane)
  {
    extrema[componentIn(lane)].include({ low.first[lane], low.second[lane],
      -negatedHigh.first[lane], -negatedHigh.second[lane], counts[lane] });
  }
}

} // namespace

VKERN_TARGET_END

namespace vkern
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void findExtremaOn<target::kTarget>(
  const Components& values, const Fills& fills, Stage& /*stage*/, Extrema* extrema)
{
  const int count = static_cast<int>(values.size());
  const int period = isInterleaved(values) ? count : 1;
  for (int first = 0; first < count; first += period)
  {
    View view = values[first];
    View same = view;
    joinAxes(view, same);
    view.size[0] *= period;
    view.stride[0] /= period;
    for (int phase = 0; phase < period; ++phase)
    {
      visitFloating(view.type, [&](auto zero)
        { target::searchVectors<decltype(zero)>(view, period, phase, fills, &extrema[first]); });
    }
  }
}

} // namespace vkern
