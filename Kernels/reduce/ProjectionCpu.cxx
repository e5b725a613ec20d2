#include "reduce/Projectors.h"
#include "reduce/Strip.h"

VKERN_TARGET_BEGIN

namespace
{

// Shorter lines are taken side by side, and so are all that are many and lie across memory.
constexpr Index kShortestLineAlone = 48;
constexpr Index kFewestLinesAbreast = 8;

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
    const bool goesAlong = lines_.length() >= kShortestLineAlone &&
      (lines_.liesAlongMemory() || lines_.count() < kFewestLinesAbreast);
    for (Index line = 0; line < lines_.count(); line += goesAlong ? 1 : kStripLength)
    {
      goesAlong ? foldAlong(line) : foldAcross(line);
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
      strip_.load(
        lines_.operand, window, first, count, 2 * kStripLength * lines_.operand.values.stride[0]);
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
      setStateOfLane(states_[line / kStripWidth], line % kStripWidth, state);
    }
  }

  /// Each lane has a line of its own, for a strip of lines from `first` on.
  void foldAcross(Index first)
  {
    const Lines lines = lines_; // a copy cannot alias the states
    const int count = static_cast<int>(std::min<Index>(kStripLength, lines.count() - first));
    const Index registers = ceilDiv(count, kStripWidth);
    Wide* states = states_ ? states_ + first / kStripWidth : ownStates_;
    std::fill_n(states, lines.resumes ? 0 : registers, Wide{});
    for (Index step = 0; step < lines.length(); ++step)
    {
      const View& values = lines.operand.values;
      const Index ahead = step + 1 < lines.length()
        ? values.stride[0]
        : kStripLength * values.stride[1] - step * values.stride[0];
      strip_.load(lines.operand, Window::across(values, step), first, count, ahead);
      const auto weight = splat<Reals<kStripWidth>>(Wide::kIsWeighted ? lines.lengths.at(step) : 0);
      for (int index = 0; index < registers; ++index)
      {
        auto sample = strip_.template sample<kStripWidth>(index * kStripWidth);
        sample.place += lines.firstPlace + step;
        sample.weight = weight;
        states[index].add(sample, lines);
      }
    }
    for (Index index = 0; lines.result.data && index < registers; ++index)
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

  static_assert(sizeof(Single) <= reduce::kMostStateBytes && kStripWidth <= reduce::kStateGrain);

  const Lines& lines_;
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
