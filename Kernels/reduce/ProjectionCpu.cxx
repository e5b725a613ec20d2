#include "reduce/Projectors.h"
#include "reduce/Strip.h"

VKERN_TARGET_BEGIN

namespace
{

template <class Kind>
class Projector
{
public:
  using Number = typename Kind::Number;
  using Wide = typename Kind::template State<kStripWidth>;
  using Single = typename Kind::template State<1>;

  explicit Projector(const Lines& lines)
    : lines_(lines)
    , states_(static_cast<Wide*>(lines.states))
  {
  }

  void run()
  {
    if (goesAlong(lines_))
    {
      for (Index line = 0; line < lines_.count(); ++line)
      {
        foldAlong(line);
      }
    }
    else
    {
      forEachStripAcross(lines_, [&](Index step, Index first, int count, Index ahead)
        { foldAcross(step, first, count, ahead); });
    }
    *lines_.alarms |= strip_.sawSentinelSized() ? reduce::kSentinelSized : 0;
  }

  void join(const reduce::Chunks& chunks)
  {
    for (Index line = 0; line < lines_.count(); line += kStripWidth)
    {
      Wide state;
      for (Index chunk = 0; chunk < chunks.count; ++chunk)
      {
        state.add(chunks.at<Wide>(chunk)[line / kStripWidth]);
      }
      deliver(state, line);
    }
  }

private:
  /// The lanes share one line.
  void foldAlong(Index line)
  {
    const Window window = Window::along(lines_.operand.values, line);
    Wide lanes;
    for (Index first = 0; first < lines_.length(); first += kStripLength)
    {
      const int count = static_cast<int>(std::min<Index>(kStripLength, lines_.length() - first));
      strip_.load(lines_.operand, window, first, count,
        kStripsAhead * kStripLength * lines_.operand.values.stride[0]);
      if constexpr (Wide::kIsWeighted)
      {
        fillWeights(lines_.lengths, first, count, 1, weights_);
      }
      for (int index = 0; index < strip_.end(); index += kStripWidth)
      {
        auto sample = strip_.template sample<kStripWidth>(index);
        sample.place = laneNumbers() + (lines_.firstPlace + first + index);
        sample.weight = Strip<Number>::template lanesAt<kStripWidth>(weights_ + index);
        lanes.add(sample, lines_);
      }
    }
    Single state = lines_.resumes
      ? stateOfLane<Single>(states_[line / kStripWidth], line % kStripWidth)
      : Single{};
    for (int lane = 0; lane < kStripWidth; ++lane)
    {
      state.add(stateOfLane<Single>(lanes, lane));
    }
    if (lines_.result.data)
    {
      *lines_.alarms |= state.deliver(lines_, lines_.startOf(line));
    }
    else
    {
      Wide& shared = states_[line / kStripWidth];
      if (!lines_.resumes && line % kStripWidth == 0)
      {
        shared = {}; // also the lanes past the last line, which join() adds up
      }
      setStateOfLane(shared, line % kStripWidth, state);
    }
  }

  /// Each lane has a line of its own.
  void foldAcross(Index step, Index first, int count, Index ahead)
  {
    const Index registers = ceilDiv(count, kStripWidth);
    Wide* __restrict states = states_ ? states_ + first / kStripWidth : ownStates_;
    std::fill_n(states, step > 0 || lines_.resumes ? 0 : registers, Wide{});
    strip_.load(lines_.operand, Window::across(lines_.operand.values, step), first, count, ahead);
    const auto weight = splat<Reals<kStripWidth>>(Wide::kIsWeighted ? lines_.lengths.at(step) : 0);
    const auto place = splat<Counts<kStripWidth>>(lines_.firstPlace + step);
    for (int index = 0; index < registers; ++index)
    {
      auto sample = strip_.template sample<kStripWidth>(index * kStripWidth);
      sample.place = place;
      sample.weight = weight;
      states[index].add(sample, lines_);
    }
    for (Index index = 0; lines_.result.data && step + 1 == lines_.length() && index < registers;
      ++index)
    {
      deliver(states[index], first + index * kStripWidth);
    }
  }

  void deliver(const Wide& state, Index firstLine)
  {
    for (int lane = 0; lane < std::min<Index>(kStripWidth, lines_.count() - firstLine); ++lane)
    {
      *lines_.alarms |=
        stateOfLane<Single>(state, lane).deliver(lines_, lines_.startOf(firstLine + lane));
    }
  }

  static_assert(sizeof(Single) <= reduce::kMaxStateBytes && kStripWidth <= reduce::kStateGrain);

  const Lines lines_; // a copy cannot alias the strip
  Wide* states_;
  Strip<Number> strip_;
  alignas(64) double weights_[kStripLength] = {};
  Wide ownStates_[kStripLength / kStripWidth];
};

template <class Kind>
void project(const Lines& lines, const reduce::Chunks* chunks)
{
  Projector<Kind> projector(lines);
  chunks ? projector.join(*chunks) : projector.run();
}

void project(const Lines& lines, const reduce::Chunks* chunks)
{
  visitProjector(lines, [&](auto /*zero*/, auto kind) { project<decltype(kind)>(lines, chunks); });
}

} // namespace

VKERN_TARGET_END

namespace vkern::reduce
{

template <>
void projectOn<VKERN_TARGET_NAMESPACE::kTarget>(const Lines& lines, Stage& /*stage*/)
{
  VKERN_TARGET_NAMESPACE::project(lines, nullptr);
}

template <>
void projectChunksOn<VKERN_TARGET_NAMESPACE::kTarget>(
  const Lines& lines, const Chunks& chunks, Stage& /*stage*/)
{
  VKERN_TARGET_NAMESPACE::project(lines, &chunks);
}

} // namespace vkern::reduce
