#include "measure/Comparison.h"

#include "measure/ComparisonKernels.h"
#include "runtime/Pipeline.h"

#include <cmath>

namespace vkern
{
namespace
{

constexpr Index kValuesPerGpuPart = 8192;
constexpr Index kMostGpuParts = 1024;

ComponentComparison sum(const Tally<double>* tallies, int count)
{
  constexpr long double kSquaredScale = static_cast<long double>(kErrorScale) * kErrorScale;
  ComponentComparison total;
  for (const Tally<double>* tally = tallies; tally < tallies + count; ++tally)
  {
    total.include({ { tally->lowestOriginal, tally->highestOriginal },
      { tally->lowestDecoded, tally->highestDecoded }, tally->maxError,
      tally->smallSquares / kSquaredScale + tally->squares + tally->largeSquares * kSquaredScale });
  }
  return total;
}

} // namespace

void ComponentComparison::include(const ComponentComparison& other)
{
  original.include(other.original);
  decoded.include(other.decoded);
  maxError = std::max(maxError, other.maxError);
  squaredError += other.squaredError;
}

void Comparison::include(const Comparison& other)
{
  components.resize(other.components.size());
  for (std::size_t component = 0; component < components.size(); ++component)
  {
    components[component].include(other.components[component]);
  }
  squaredMagnitude.include(other.squaredMagnitude);
}

bool Comparison::isOriginalFinite() const
{
  return std::all_of(components.begin(), components.end(),
    [](const ComponentComparison& component)
    {
      return std::isfinite(component.original.lowest) &&
        std::isfinite(component.original.highest) && !std::isnan(component.squaredError);
    });
}

Comparison combined(const std::vector<Comparison>& parts)
{
  Comparison whole;
  for (const Comparison& part : parts)
  {
    whole.include(part);
  }
  return whole;
}

void compare(
  const Components& original, const Components& decoded, Stage& stage, Comparison& result)
{
  const Shape shape = shapeOf(decoded);
  std::vector<ComparisonJob> jobs;
  jobs.reserve(shape.components + 1);
  for (int component = 0; component < shape.components; ++component)
  {
    jobs.push_back({ original[component], decoded[component] });
  }
  if (shape.components > 1)
  {
    jobs.push_back({ decoded.front(), decoded.front(), shape.components });
  }

  const int parts = stage.space() == Space::Host
    ? 1
    : static_cast<int>(std::min(ceilDiv(product(shape.size), kValuesPerGpuPart), kMostGpuParts));
  const auto collect = [&result, parts, count = shape.components](void* host)
  {
    const auto* tallies = static_cast<const Tally<double>*>(host);
    result = {};
    for (int component = 0; component < count; ++component, tallies += parts)
    {
      result.components.push_back(sum(tallies, parts));
    }
    if (count > 1)
    {
      result.squaredMagnitude = sum(tallies, parts).decoded;
    }
  };
  auto* tallies = static_cast<Tally<double>*>(
    stage.output(static_cast<Index>(jobs.size() * parts * sizeof(Tally<double>)), collect));
  for (ComparisonJob& job : jobs)
  {
    joinAxes(job.original, job.decoded);
    dispatch(stage.space(),
      [&](auto target) { tallyOn<decltype(target)::value>(job, tallies, parts, stage.stream()); });
    tallies += parts;
  }
}

Comparison measure(const Components& array)
{
  const Tiling tiles = tilesFor(Backend::Cpu, shapeOf(array), 1);
  std::vector<Comparison> parts(tiles.count());
  forEachTile(Backend::Cpu, tiles.count(), {},
    [&](Index tile, Stage& stage)
    {
      const Components values = crop(array, tiles[tile]);
      compare(values, values, stage, parts[tile]);
    });
  return combined(parts);
}

} // namespace vkern
