#include "scan/Scan.h"

#include "reduce/Sweep.h"
#include "scan/ScanKernels.h"

namespace vkern::reduce
{
namespace
{

// For Auto. Measured on a Xeon core with AVX-512, with float32.
constexpr double kAllAxesBytesPerCoreSecond = 0.4e9;

/// The type that holds the results along one axis for the next.
ScalarType widened(ScalarType type)
{
  return isFloating(type) ? ScalarType::Float64 : resultTypeOf(Operation::Sum, type);
}

/// Threads that first touch one huge page together each clear a copy of it, and the bundles of a
/// slow axis all pass through the same pages.
void touchPages(const Components& result)
{
  if (result.front().space == Space::Device || !isInterleaved(result))
  {
    return;
  }
  constexpr Index kPageBytes = 4096;
  const Index bytes = shapeOf(result).bytes();
  forEachTile(Backend::Cpu, ceilDiv(bytes, kHugePageBytes), {},
    [&](Index page, Stage& /*stage*/)
    {
      for (Index byte = page * kHugePageBytes; byte < std::min((page + 1) * kHugePageBytes, bytes);
        byte += kPageBytes)
      {
        static_cast<volatile char*>(result.front().data)[byte] = 0;
      }
    });
}

class Scanner
{
public:
  Scanner(const Volume& volume, const ScanRequest& request, const Fills& fills,
    const Fills& factorFills, const Components& result, Comparison* ranges)
    : volume_(volume)
    , request_(request)
    , reader_(volume, fills)
    , result_(result)
    , ranges_(ranges)
  {
    if (request.factors)
    {
      factors_.emplace(*request.factors, factorFills);
    }
    plan_.isReversed = request.isReversed;
    plan_.resultBytes = shapeOf(result).tupleBytes();
    if (request.axis == ScanAxis::Flat)
    {
      plan_.cut = Sweep::Cut::Flat;
    }
    else if (request.axis == ScanAxis::All)
    {
      planAllAxes();
    }
    else
    {
      plan_.axis = static_cast<int>(request.axis);
    }
  }

  Workload workload() const
  {
    const double speed = reader_.values().bytesPerCoreSecond();
    return { volume_.shape().bytes(),
      laterAxes_.empty() ? speed : std::min(speed, kAllAxesBytesPerCoreSecond) };
  }

  Alarms run(Backend backend, bool isSequential, const Progress& progress) const
  {
    Sweep::Plan plan = plan_;
    plan.isSequential = isSequential;
    const Sweep sweep(reader_.values(), plan, backend);
    if (plan.cut != Sweep::Cut::Flat && plan.axis == (volume_.size[2] > 1 ? 2 : 1) &&
      sweep.bundleCount() > 1)
    {
      touchPages(result_);
    }
    const Index passes = sweep.hasChunks() ? 2 : 1;
    if (sweep.hasChunks())
    {
      sweep.forEachTile(partOf(progress, 0, 1, passes), [&](const Sweep::Tile& tile, Stage& stage)
        { scanTile(sweep, tile, !tile.startsChunk, Components(result_.size()), stage); });
      sweep.forEachBundle(
        [&](const Sweep::Tile& tile, Stage& stage) { joinChunks(sweep, tile, stage); });
    }
    std::vector<Comparison> ranges(ranges_ ? sweep.tileCount() : 0);
    sweep.forEachTile(partOf(progress, passes - 1, 1, passes),
      [&](const Sweep::Tile& tile, Stage& stage)
      {
        const Components result = stage.output(crop(result_, tile.box));
        scanTile(sweep, tile, !tile.startsChunk || sweep.hasChunks(), result, stage);
        if (ranges_)
        {
          compare(result, result, {}, stage, ranges[tile.number]);
        }
      });
    if (ranges_)
    {
      *ranges_ = combined(ranges);
    }
    return sweep.alarms();
  }

private:
  /// The sweep follows the longest axis, and the others are scanned within each of its tiles.
  void planAllAxes()
  {
    const Index3& size = volume_.size;
    for (int axis = 1; axis < 3; ++axis)
    {
      plan_.axis = 2 * size[axis] >= size[plan_.axis] && size[axis] > 1 ? axis : plan_.axis;
    }
    for (int axis = 0; axis < 3; ++axis)
    {
      if (axis != plan_.axis && size[axis] > 1)
      {
        laterAxes_.push_back(axis);
        plan_.cut = Sweep::Cut::Layers;
      }
    }
  }

  /// Without views.
  Lines linesAlong(int axis, const Box& box, Alarms* alarms, Stage& stage) const
  {
    Lines lines{ request_.operation };
    lines.isExclusive = request_.isExclusive;
    lines.range = boundsIn(volume_.shape().type, -Survey::kInfinity, Survey::kInfinity);
    lines.keepsGaps = laterAxes_.empty();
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

  static void scanLines(Lines lines, const Sweep::Plan& plan, Stage& stage)
  {
    Sweep::arrange(lines, plan);
    dispatch(stage.space(), [&](auto target) { scanOn<decltype(target)::value>(lines, stage); });
  }

  /// Without data in `result`, it only finds the states.
  void scanTile(const Sweep& sweep, const Sweep::Tile& tile, bool resumes, const Components& result,
    Stage& stage) const
  {
    const std::vector<Operand> operands = reader_.read(tile.box, stage);
    const std::vector<Operand> factors =
      factors_ ? factors_->read(tile.box, stage) : std::vector<Operand>(1);
    const bool goesOn = !laterAxes_.empty() && result.front().data;
    const View between =
      goesOn ? stage.scratch({ widened(result.front().type), tile.box.size }).front() : View{};
    Lines lines = linesAlong(plan_.axis, tile.box, sweep.newAlarms(stage), stage);
    lines.resumes = resumes;
    for (int component = 0; component < static_cast<int>(operands.size()); ++component)
    {
      lines.operand = operands[component];
      lines.factors = factors[component % factors.size()];
      lines.states = sweep.statesOf(tile, component);
      lines.result = goesOn ? between : result[component];
      scanLines(lines, plan_, stage);
      if (goesOn)
      {
        scanLaterAxes(lines, tile.box, result[component], stage);
      }
    }
  }

  void scanLaterAxes(const Lines& first, const Box& box, const View& result, Stage& stage) const
  {
    for (const int axis : laterAxes_)
    {
      Lines lines = linesAlong(axis, box, first.alarms, stage);
      lines.operand.values = first.result;
      lines.operand.takesNan = true;
      lines.result = axis == laterAxes_.back() ? result : first.result;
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

  void joinChunks(const Sweep& sweep, const Sweep::Tile& tile, Stage& stage) const
  {
    for (int component = 0; component < static_cast<int>(result_.size()); ++component)
    {
      Lines lines{ request_.operation, reader_.withoutValues(tile.box, component) };
      sweep.arrange(lines);
      dispatch(stage.space(), [&](auto target)
        { scanChunksOn<decltype(target)::value>(lines, sweep.chunksOf(tile, component), stage); });
    }
  }

  const Volume& volume_;
  const ScanRequest& request_;
  OperandReader reader_;
  std::optional<OperandReader> factors_;
  const Components& result_;
  Comparison* ranges_;
  Sweep::Plan plan_{ 0 };
  std::vector<int> laterAxes_;
};

} // namespace

Backend scan(const Volume& volume, const ScanRequest& request, const Components& result,
  Comparison* ranges, Backend backend, const Progress& progress)
{
  Fills fills = listedFills(request.missing, volume.shape());
  Fills factorFills =
    request.factors ? listedFills(request.missing, request.factors->shape()) : Fills{};
  Alarms alarms = 0;
  const auto run = [&](Backend wanted, bool isSequential)
  {
    const Scanner scanner(volume, request, fills, factorFills, result, ranges);
    return runOn(wanted, scanner.workload(),
      [&](Backend chosen) { alarms = scanner.run(chosen, isSequential, progress); });
  };
  Backend used = run(backend, false);
  if ((alarms & kSentinelSized) && request.missing.findsSentinels)
  {
    const bool inValues = addSentinelsOf({ volume }, fills);
    const bool inFactors = request.factors && addSentinelsOf({ *request.factors }, factorFills);
    used = inValues || inFactors ? run(backend, false) : used;
  }
  if (alarms & kUnstable)
  {
    used = run(Backend::Cpu, true);
  }
  if (alarms & kOverflow)
  {
    throw OverflowError();
  }
  return used;
}

} // namespace vkern::reduce
