#include "reduce/Strip.h"
#include "reduce/Summarizer.h"

VKERN_TARGET_BEGIN

namespace
{

/// Few strips hold a new extreme, and only those need to be searched for its place.
template <class Number>
class Records
{
public:
  using Values = Lanes<Number, kStripWidth>;

  VKERN_INLINE void add(Values values)
  {
    lowest_ = smaller(lowest_, values);
    highest_ = larger(highest_, values);
  }

  /// Whether a value since the last call is beyond all before it.
  VKERN_INLINE bool takeNews()
  {
    const bool hasNews = anyLane((lowest_ < knownLowest_) | (highest_ > knownHighest_));
    for (int lane = 0; hasNews && lane < kStripWidth; ++lane)
    {
      knownLowest_ = smaller<Number>(knownLowest_, lowest_[lane]);
      knownHighest_ = larger<Number>(knownHighest_, highest_[lane]);
    }
    return hasNews;
  }

private:
  static constexpr Number kLowest =
    std::is_floating_point_v<Number> ? -kHighest<Number> : std::numeric_limits<Number>::lowest();

  Values lowest_ = Values{} + kHighest<Number>;
  Values highest_ = Values{} + kLowest;
  Number knownLowest_ = kHighest<Number>;
  Number knownHighest_ = kLowest;
};

template <class Number>
reduce::Summary summarize(const reduce::ReductionJob& job)
{
  const Window window = Window::over(job.operand.values);
  const Index all = product(window.size);
  Strip<Number> strip;
  alignas(64) double weights[kStripLength] = {};
  Summarizer<Number, kStripWidth> lanes;
  Records<Number> records;
  for (Index first = 0; first < all; first += kStripLength)
  {
    const int count = static_cast<int>(std::min<Index>(kStripLength, all - first));
    strip.load(job.operand, window, first, count,
      kStripsAhead * kStripLength * job.operand.values.stride[0]);
    forEachRunIn(window.size, first, count,
      [&](const Index3& position, int index, int length)
      {
        fillWeights(job.weights[0], position[0], length,
          job.weights[1].at(position[1]) * job.weights[2].at(position[2]), weights + index);
      });

    Summarizer<Number, kStripWidth> state = lanes; // a copy stays in the registers
    Records<Number> seen = records;
    const auto weightsAt = [&](int index)
    { return Strip<Number>::template lanesAt<kStripWidth>(weights + index); };
    if (strip.isFull())
    {
      state.beginRun(strip.template sample<kStripWidth>(0).value, count / kStripWidth, job);
      for (int index = 0; index < count; index += kStripWidth)
      {
        const auto sample = strip.template sample<kStripWidth, true>(index);
        state.addInRun(sample, job);
        state.weigh(convert<Reals<kStripWidth>>(sample.value), weightsAt(index), weightsAt(index));
        seen.add(sample.value);
      }
    }
    else
    {
      for (int index = 0; index < strip.end(); index += kStripWidth)
      {
        auto sample = strip.template sample<kStripWidth>(index);
        sample.weight = weightsAt(index);
        state.addSums(sample, job);
      }
    }
    if (seen.takeNews() || !strip.isFull())
    {
      for (int index = 0; index < strip.end(); index += kStripWidth)
      {
        auto sample = strip.template sample<kStripWidth>(index);
        sample.place = laneNumbers() + (first + index);
        state.addExtremes(sample, sample.value);
      }
    }
    lanes = state;
    records = seen;
  }

  // The extremes of the lanes together are right, though those of one lane may not be.
  reduce::Summary summary;
  Summarizer<Number, 1> extremes;
  for (int lane = 0; lane < kStripWidth; ++lane)
  {
    const auto single = stateOfLane<Summarizer<Number, 1>>(lanes, lane);
    summary.include(single.summary());
    extremes.lowest.add(single.lowest);
    extremes.turnedHighest.add(single.turnedHighest);
  }
  summary.lowest = extremes.summary().lowest;
  summary.highest = extremes.summary().highest;
  return summary;
}

} // namespace

VKERN_TARGET_END

namespace vkern::reduce
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void summarizeOn<target::kTarget>(const ReductionJob& job, Summary* summary, Stage& /*stage*/)
{
  *summary = visit(job.operand.values.type,
    [&](auto zero) { return target::summarize<target::WideOf<decltype(zero)>>(job); });
}

} // namespace vkern::reduce
