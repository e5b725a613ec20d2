#include "reduce/Reduction.h"

#include "reduce/ReductionKernels.h"
#include "reduce/VolumeReducer.h"

#include <cmath>
#include <numeric>

namespace vkern::reduce
{
namespace
{

// Within these magnitudes, no squared distance that matters overflows or underflows.
constexpr int kLargestPlainExponent = 400;

using Summaries = StateVector<Summary>; // one for each component

/// Returns summaries of `box` with their places counted through all volumes.
Summaries placed(const Summary* first, Index count, const LocalVolume& local, const Box& box)
{
  Summaries summaries(first, first + count);
  for (Summary& summary : summaries)
  {
    summary.lowest.place = local.placeInAll(box, summary.lowest.place);
    summary.highest.place = local.placeInAll(box, summary.highest.place);
  }
  return summaries;
}

void summarize(const VolumeTile& tile, const Bounds& range, const std::vector<double>& scales,
  Stage& stage, Summaries& summaries)
{
  // Kernels like long rows, so axes of length one go last. That changes no place.
  std::array<int, 3> axes{ 0, 1, 2 };
  std::sort(axes.begin(), axes.end(), [&](int a, int b)
    { return std::pair(tile.box.size[a] == 1, a) < std::pair(tile.box.size[b] == 1, b); });
  ReductionJob job{ {}, {}, range };
  for (int turn = 0; turn < 3; ++turn)
  {
    const int axis = axes[turn];
    job.weights[turn] = tile.local->volume.spacing[axis].weights(
      Spacing::Measure::Length, tile.box.origin[axis], tile.box.size[axis], false, stage);
  }

  const std::vector<Operand> operands = tile.read(stage);
  const auto count = static_cast<Index>(operands.size());
  auto* written = static_cast<Summary*>(
    stage.output(count * Index{ sizeof(Summary) }, [&summaries, &tile, count](void* host)
      { summaries = placed(static_cast<Summary*>(host), count, *tile.local, tile.box); }));
  for (Index component = 0; component < count; ++component)
  {
    job.operand = operands[component];
    job.operand.values = job.operand.values.withAxes(axes);
    job.operand.flags = job.operand.flags.withAxes(axes);
    job.scale = scales[component];
    dispatch(stage.space(),
      [&](auto target) { summarizeOn<decltype(target)::value>(job, written + component, stage); });
  }
}

double largestMagnitudeOf(const Summary& summary, ScalarType type)
{
  return summary.count == 0
    ? 0
    : static_cast<double>(std::max(-summary.lowest.valueIn(type), summary.highest.valueIn(type)));
}

} // namespace

long double Extreme::valueIn(ScalarType type) const
{
  return visit(type,
    [&](auto zero) -> long double
    {
      if constexpr (std::is_floating_point_v<decltype(zero)>)
      {
        const std::int64_t bits = std::abs(key);
        double size = 0;
        std::memcpy(&size, &bits, sizeof(size));
        return key < 0 ? -size : size;
      }
      else if constexpr (std::is_signed_v<decltype(zero)>)
      {
        return key;
      }
      else
      {
        return static_cast<std::uint64_t>(key ^ INT64_MIN);
      }
    });
}

Reduction reduce(const std::vector<Volume>& volumes, const Missing& missing, const Range& range,
  Backend backend, const Progress& progress)
{
  const Shape shape = volumes.front().shape();
  FillFinder finder = fillFinderOf(volumes, missing);
  Reduction result{ {}, {}, {}, backend };
  std::vector<double> scales(shape.components, 1);
  const Bounds bounds = boundsIn(shape.type, range.lowest, range.highest);
  const VolumeReducer reducer(volumes);
  const Ranks& ranks = volumes.front().ranks;
  const auto reduceTile = [&](const VolumeTile& tile, Stage& stage, Summaries& summaries)
  { summarize(tile, bounds, scales, stage, summaries); };
  const auto takeShortcut = [&](const LocalVolume& local)
  {
    const std::vector<Summary> found =
      local.shortcut->summarize(finder.fills(), bounds, scales, progress);
    return placed(found.data(), shape.components, local, { {}, local.volume.size });
  };
  const auto run = [&]
  {
    Summaries own;
    const Backend used =
      reducer.run(finder.fills(), backend, progress, own, reduceTile, takeShortcut);
    own.resize(shape.components);
    result.summaries = ranks.allReduce<Summary>(own);
    const std::vector<Backend> all =
      ranks.allGatherV(std::vector(reducer.hasValues() ? 1 : 0, used));
    result.backend =
      std::accumulate(all.begin(), all.end(), all.empty() ? used : all.front(), together);
  };
  const auto isSuspect = [&](const Summary& summary)
  {
    const Interval extremes{ static_cast<double>(summary.lowest.valueIn(shape.type)),
      static_cast<double>(summary.highest.valueIn(shape.type)) };
    return summary.count > 0 && mayHoldSentinel(extremes, shape.type);
  };
  runSkippingSentinels({ &finder },
    [&]
    {
      run();
      return anyOf(result.summaries, isSuspect);
    });
  result.fills = finder.fills();

  bool needsScaling = false;
  for (int component = 0; component < shape.components; ++component)
  {
    const double largest = largestMagnitudeOf(result.summaries[component], shape.type);
    if (largest > 0 && std::isfinite(largest) &&
      std::abs(std::ilogb(largest)) > kLargestPlainExponent)
    {
      scales[component] = std::ldexp(1, std::clamp(-std::ilogb(largest), -1000, 1000));
      needsScaling = true;
    }
  }
  if (needsScaling)
  {
    run();
  }
  for (int component = 0; component < shape.components; ++component)
  {
    const Summary& summary = result.summaries[component];
    const double squares = summary.squares < 0 ? 0 : summary.squares;
    result.deviations.push_back(
      std::sqrt(squares / static_cast<double>(summary.count)) / scales[component]);
  }
  return result;
}

} // namespace vkern::reduce
