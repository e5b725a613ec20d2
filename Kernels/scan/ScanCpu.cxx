#include "reduce/Strip.h"
#include "scan/Scanners.h"

VKERN_TARGET_BEGIN

namespace
{

/// Every line is scanned in its sequential order.
template <class Kind>
class Scanner
{
public:
  using Number = typename Kind::Number;
  using Wide = typename Kind::template State<kStripWidth>;
  using Single = typename Kind::template State<1>;

  explicit Scanner(const Lines& lines)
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
        scanAlong(line);
      }
    }
    else
    {
      forEachStripAcross(lines_, [&](Index step, Index first, int count, Index ahead)
        { scanAcross(step, first, count, ahead); });
    }
    *lines_.alarms |=
      values_.sawSentinelSized() || factors_.sawSentinelSized() ? reduce::kSentinelSized : 0;
  }

  void join(const reduce::Chunks& chunks)
  {
    for (Index group = 0; group < ceilDiv(lines_.count(), kStripWidth); ++group)
    {
      Wide state;
      for (Index chunk = 0; chunk < chunks.count; ++chunk)
      {
        const Wide own = chunks.at<Wide>(chunk)[group];
        chunks.at<Wide>(chunk)[group] = state;
        state.add(own);
      }
    }
  }

private:
  VKERN_INLINE void load(const Window& window, Index first, int count, Index ahead)
  {
    values_.load(lines_.operand, window, first, count, ahead);
    if constexpr (Wide::kExtra == Extra::Factors)
    {
      factors_.load(lines_.factors, window, first, count, ahead);
    }
  }

  template <int Width, bool IsFull = false>
  VKERN_INLINE Sample<Number, Width> sampleAt(int index) const
  {
    Sample<Number, Width> sample = values_.template sample<Width, IsFull>(index);
    if constexpr (Wide::kExtra == Extra::Factors)
    {
      const Sample<double, Width> factor = factors_.sample<Width>(index);
      sample.weight = factor.value;
      sample.isPresent &= factor.isPresent;
    }
    return sample;
  }

  VKERN_INLINE void store(const Window& window, Index first, int count, bool isAlarming)
  {
    if (lines_.result.data)
    {
      values_.store(lines_.result, window, first, count);
      *lines_.alarms |= isAlarming ? Wide::kAlarm : 0;
    }
  }

  void scanAlong(Index line)
  {
    const Window window = Window::along(lines_.operand.values, line);
    Single state = lines_.resumes
      ? stateOfLane<Single>(states_[line / kStripWidth], line % kStripWidth)
      : Single{};
    for (Index first = 0; first < lines_.length(); first += kStripLength)
    {
      const int count = static_cast<int>(std::min<Index>(kStripLength, lines_.length() - first));
      load(window, first, count, kStripsAhead * kStripLength * lines_.operand.values.stride[0]);
      bool isAlarming = false;
      onFullness(values_,
        [&](auto isFull) __attribute__((always_inline))
        {
          for (int index = 0; index < count; ++index)
          {
            Sample<Number, 1> sample = sampleAt<1, isFull>(index);
            if constexpr (Wide::kExtra == Extra::Lengths)
            {
              sample.weight = lines_.lengths.at(first + index);
              sample.passed = lines_.passed.at(first + index);
            }
            values_.set(index, advance(state, sample, lines_, isAlarming));
          }
        });
      store(window, first, count, isAlarming);
    }
    if (states_)
    {
      setStateOfLane(states_[line / kStripWidth], line % kStripWidth, state);
    }
  }

  /// Each lane has a line of its own.
  void scanAcross(Index step, Index first, int count, Index ahead)
  {
    const Index registers = ceilDiv(count, kStripWidth);
    Wide* __restrict states = states_ ? states_ + first / kStripWidth : ownStates_;
    std::fill_n(states, step > 0 || lines_.resumes ? 0 : registers, Wide{});
    const Window window = Window::across(lines_.operand.values, step);
    load(window, first, count, ahead);
    const auto length = splat<Reals<kStripWidth>>(lines_.lengths.at(step));
    const auto passed = splat<Reals<kStripWidth>>(lines_.passed.at(step));
    Truths<kStripWidth> isAlarming{};
    for (int index = 0; index < registers; ++index)
    {
      auto sample = sampleAt<kStripWidth>(index * kStripWidth);
      if constexpr (Wide::kExtra == Extra::Lengths)
      {
        sample.weight = length;
        sample.passed = passed;
      }
      values_.set(index * kStripWidth, advance(states[index], sample, lines_, isAlarming));
    }
    store(window, first, count, anyLane(isAlarming));
  }

  static_assert(sizeof(Single) <= reduce::kMaxStateBytes && kStripWidth <= reduce::kStateGrain);

  const Lines lines_; // a copy cannot alias the strips
  Wide* states_;
  Strip<Number> values_;
  Strip<double> factors_;
  Wide ownStates_[kStripLength / kStripWidth];
};

template <class Kind>
void scan(const Lines& lines, const reduce::Chunks* chunks)
{
  Scanner<Kind> scanner(lines);
  chunks ? scanner.join(*chunks) : scanner.run();
}

void scan(const Lines& lines, const reduce::Chunks* chunks)
{
  visitScanner(lines, [&](auto kind) { scan<decltype(kind)>(lines, chunks); });
}

template <class Number>
void restoreGaps(const Lines& lines)
{
  const Window window = Window::over(lines.result);
  const reduce::Operand result{ lines.result };
  Strip<Number> inputs;
  Strip<Number> results;
  for (Index first = 0; first < product(window.size); first += kStripLength)
  {
    const int count = static_cast<int>(std::min<Index>(kStripLength, product(window.size) - first));
    inputs.load(lines.operand, window, first, count, 0);
    if (inputs.isFull())
    {
      continue;
    }
    results.load(result, window, first, count, 0);
    for (int index = 0; index < inputs.end(); index += kStripWidth)
    {
      const auto input = inputs.template sample<kStripWidth>(index);
      results.set(index,
        input.isPresent ? results.template sample<kStripWidth>(index).value : gapFor(input, lines));
    }
    results.store(lines.result, window, first, count);
  }
}

} // namespace

VKERN_TARGET_END

namespace vkern::reduce
{

namespace target = VKERN_TARGET_NAMESPACE;

template <>
void scanOn<target::kTarget>(const Lines& lines, Stage& /*stage*/)
{
  target::scan(lines, nullptr);
}

template <>
void scanChunksOn<target::kTarget>(const Lines& lines, const Chunks& chunks, Stage& /*stage*/)
{
  target::scan(lines, &chunks);
}

template <>
int linesPerStateOn<target::kTarget>()
{
  return target::kStripWidth;
}

template <>
void restoreGapsOn<target::kTarget>(const Lines& lines, Stage& /*stage*/)
{
  visit(lines.result.type,
    [&](auto zero) { target::restoreGaps<target::WideOf<decltype(zero)>>(lines); });
}

} // namespace vkern::reduce
