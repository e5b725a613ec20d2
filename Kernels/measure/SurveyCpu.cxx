// There is no GPU counterpart, because the CPU reads host memory faster than PCIe carries it.
#include "measure/SurveyKernels.h"
#include "runtime/Lanes.h"

VKERN_TARGET_BEGIN

namespace
{

/// The two lowest distinct values in each lane. NaN is left out.
template <class V>
struct LowestTwo
{
  VKERN_INLINE void add(V value)
  {
    second = smaller(second, value < first ? first : value > first ? value : second);
    first = smaller(first, value);
  }

  V first;
  V second;
};

template <class Scalar>
Survey surveyRows(View view, const std::vector<double>& fills)
{
  constexpr int kLanes = kWidth<Scalar>;
  constexpr int kPrefetchBytes = 4096;
  using Values = Lanes<Scalar, kLanes>;
  const Values infinity = splat<Values>(std::numeric_limits<Scalar>::infinity());
  const Values nan = splat<Values>(std::numeric_limits<Scalar>::quiet_NaN());
  const std::vector<Scalar> typedFills(fills.begin(), fills.end());
  LowestTwo<Values> low{ infinity, infinity };
  LowestTwo<Values> negatedHigh = low;
  decltype(nan < nan) counts{};

  View same = view;
  joinAxes(view, same);
  for (Index row = 0; row < view.size[1] * view.size[2]; ++row)
  {
    const Scalar* first = view.at<Scalar>({ 0, row % view.size[1], row / view.size[1] });
    for (Index x = 0; x < view.size[0]; x += kLanes)
    {
      Values values = nan;
      if (view.stride[0] == 1 && x + kLanes <= view.size[0])
      {
        __builtin_prefetch(reinterpret_cast<const char*>(first + x) + kPrefetchBytes, 0, 2);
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

  Survey total;
  for (int lane = 0; lane < kLanes; ++lane)
  {
    total.include({ low.first[lane], low.second[lane], -negatedHigh.first[lane],
      -negatedHigh.second[lane], counts[lane] });
  }
  return total;
}

} // namespace

VKERN_TARGET_END

namespace vkern
{

template <>
Survey surveyOn<VKERN_TARGET_NAMESPACE::kTarget>(
  const View& values, const std::vector<double>& fills)
{
  return visitFloating(values.type,
    [&](auto zero) { return VKERN_TARGET_NAMESPACE::surveyRows<decltype(zero)>(values, fills); });
}

} // namespace vkern
