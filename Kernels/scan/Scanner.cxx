#include "scan/Scanner.h"

#include "scan/Carries.h"
#include "scan/ScanKernels.h"

namespace vkern::reduce
{
namespace
{

/// The type that holds the results along one axis for the next.
ScalarType widened(ScalarType type)
{
  return isFloating(type) ? ScalarType::Float64 : resultTypeOf(Operation::Sum, type);
}

void scanLines(Lines lines, const Sweep::Plan& plan, Stage& stage)
{
  Sweep::arrange(lines, plan);
  dispatch(stage.space(), [&](auto target) { scanOn<decltype(target)::value>(lines, stage); });
}

/// A flat scan takes a tile as one row.
void closeGaps(std::vector<Operand>& operands, Stage& stage)
{
  for (Operand& operand : operands)
  {
    for (View* view : { &operand.values, &operand.flags })
    {
      if (view->data && !isGapless(*view))
      {
        const Components packed = stage.scratch({ view->type, view->size });
        stage.copy({ *view }, packed);
        *view = packed.front();
      }
    }
  }
}

} // namespace

Route::Route(const Index3& size, const ScanRequest& request)
{
  plan.isReversed = request.isReversed;
  plan.cut = request.axis == ScanAxis::Flat ? Sweep::Cut::Flat : Sweep::Cut::Bundles;
  plan.axis = request.axis <= ScanAxis::Z ? static_cast<int>(request.axis) : 0;
  for (int axis = 1; axis < 3 && request.axis == ScanAxis::All; ++axis)
  {
    plan.axis = 2 * size[axis] >= size[plan.axis] && size[axis] > 1 ? axis : plan.axis;
  }
  for (int axis = 0; axis < 3 && request.axis == ScanAxis::All; ++axis)
  {
    if (axis != plan.axis && size[axis] > 1)
    {
      laterAxes.push_back(axis);
      plan.cut = Sweep::Cut::Layers;
    }
  }
}

Scanner::Scanner(
  const Volume& share, const ScanRequest& request, const Route& route, const Gaps& gaps)
  : volume_(share)
  , request_(request)
  , route_(route)
  , hasLargestInGaps_(gaps.holdLargest)
  , reader_(share, gaps.fills)
{
  if (request.factors)
  {
    factors_.emplace(*request.factors, gaps.factorFills);
  }
}

Alarms Scanner::run(
  const Ends& ends, Backend backend, bool isSequential, const Progress& progress) const
{
  const Components none(volume_.shape().components);
  const bool hasResult = !ends.result.empty();
  Sweep::Plan plan = route_.plan;
  plan.keepsStates = !ends.statesBefore.empty() || !ends.statesAfter.empty();
  plan.isSequential = isSequential || plan.keepsStates;
  plan.resultBytes = hasResult ? shapeOf(ends.result).tupleBytes() : 0;
  plan.isInPlace = reader_.liesOnDevice() && (!factors_ || factors_->liesOnDevice()) &&
    (!hasResult || ends.result.front().space == Space::Device);
  const Sweep sweep(reader_.values(), plan, backend);
  if (hasResult && plan.cut != Sweep::Cut::Flat && plan.axis == (volume_.size[2] > 1 ? 2 : 1) &&
    sweep.bundleCount() > 1)
  {
    touchPages(ends.result); // The bundles of a slow axis all pass through the same pages.
  }
  const Index passes = sweep.hasChunks() ? 2 : 1;
  if (sweep.hasChunks())
  {
    sweep.forEachTile(partOf(progress, 0, 1, passes), [&](const Sweep::Tile& tile, Stage& stage)
      { scanTile(sweep, tile, !tile.startsChunk, none, stage); });
    sweep.forEachBundle(
      [&](const Sweep::Tile& tile, Stage& stage) { joinChunks(sweep, tile, stage); });
  }
  std::vector<ValueRanges> ranges(ends.ranges ? sweep.tileCount() : 0);
  sweep.forEachTile(partOf(progress, passes - 1, 1, passes),
    [&](const Sweep::Tile& tile, Stage& stage)
    {
      const bool takesOver = tile.startsChunk && !ends.statesBefore.empty();
      if (takesOver)
      {
        moveStates(takeOver, ends.statesBefore, sweep, tile, stage);
      }
      const Components result = hasResult ? stage.output(crop(ends.result, tile.box)) : none;
      scanTile(sweep, tile, !tile.startsChunk || sweep.hasChunks() || takesOver, result, stage);
      if (tile.endsChunk && !ends.statesAfter.empty())
      {
        moveStates(handOver, ends.statesAfter, sweep, tile, stage);
      }
      if (ends.ranges)
      {
        findRanges(result, stage, ranges[tile.number]);
      }
    });
  if (ends.ranges)
  {
    *ends.ranges = combined(ranges);
  }
  return sweep.alarms();
}

Lines Scanner::linesAlong(int axis, const Box& box, Alarms* alarms, Stage& stage) const
{
  Lines lines{ request_.operation };
  lines.isExclusive = request_.isExclusive;
  lines.range = boundsIn(volume_.shape().type, -Extrema::kInfinity, Extrema::kInfinity);
  lines.keepsGaps = route_.laterAxes.empty();
  lines.hasLargestInGaps = hasLargestInGaps_;
  lines.alarms = alarms;
  if (request_.operation == Operation::Integral)
  {
    const auto weights = [&](Spacing::Measure measure)
    {
      return volume_.spacing[axis].weights(
        measure, box.origin[axis], box.size[axis], request_.isReversed, stage);
    };
    lines.lengths = weights(Spacing::Measure::Length);
    lines.passed = weights(Spacing::Measure::Passed);
  }
  return lines;
}

void Scanner::scanTile(const Sweep& sweep, const Sweep::Tile& tile, bool resumes,
  const Components& result, Stage& stage) const
{
  std::vector<Operand> operands = reader_.read(tile.box, stage);
  std::vector<Operand> factors =
    factors_ ? factors_->read(tile.box, stage) : std::vector<Operand>(1);
  if (route_.plan.cut == Sweep::Cut::Flat)
  {
    closeGaps(operands, stage);
    closeGaps(factors, stage);
  }
  const bool goesOn = !route_.laterAxes.empty() && result.front().data;
  const View between =
    goesOn ? stage.scratch({ widened(result.front().type), tile.box.size }).front() : View{};
  Lines lines = linesAlong(route_.plan.axis, tile.box, sweep.newAlarms(stage), stage);
  lines.resumes = resumes;
  for (int component = 0; component < static_cast<int>(operands.size()); ++component)
  {
    lines.operand = operands[component];
    lines.factors = factors[component % factors.size()];
    lines.states = sweep.statesOf(tile, component);
    lines.result = goesOn ? between : result[component];
    scanLines(lines, route_.plan, stage);
    if (goesOn)
    {
      scanLaterAxes(lines, tile.box, result[component], stage);
    }
  }
}

void Scanner::scanLaterAxes(
  const Lines& first, const Box& box, const View& result, Stage& stage) const
{
  for (const int axis : route_.laterAxes)
  {
    Lines lines = linesAlong(axis, box, first.alarms, stage);
    lines.operand.values = first.result;
    lines.operand.takesNan = true;
    lines.result = axis == route_.laterAxes.back() ? result : first.result;
    scanLines(lines, { axis, Sweep::Cut::Bundles, request_.isReversed }, stage);
  }
  if (first.operand.hasMarks() || isFloating(first.operand.values.type))
  {
    Lines lines = first;
    lines.result = result;
    dispatch(
      stage.space(), [&](auto target) { restoreGapsOn<decltype(target)::value>(lines, stage); });
  }
}

void Scanner::joinChunks(const Sweep& sweep, const Sweep::Tile& tile, Stage& stage) const
{
  for (int component = 0; component < volume_.shape().components; ++component)
  {
    Lines lines{ request_.operation, reader_.withoutValues(tile.box) };
    sweep.arrange(lines);
    dispatch(stage.space(), [&](auto target)
      { scanChunksOn<decltype(target)::value>(lines, sweep.chunksOf(tile, component), stage); });
  }
}

void Scanner::moveStates(void (*move)(const Lines&, Stage&), const Components& words,
  const Sweep& sweep, const Sweep::Tile& tile, Stage& stage) const
{
  const bool isFlat = route_.plan.cut == Sweep::Cut::Flat;
  const Box section = isFlat ? Box{ {}, { 1, 1, 1 } } : tile.box.between(route_.plan.axis, 0, 1);
  for (int component = 0; component < volume_.shape().components; ++component)
  {
    Lines lines{ request_.operation, reader_.withoutValues(tile.box) };
    lines.result = words[component * kStateWords].crop(section);
    lines.states = sweep.statesOf(tile, component);
    sweep.arrange(lines);
    move(lines, stage);
  }
}

} // namespace vkern::reduce
