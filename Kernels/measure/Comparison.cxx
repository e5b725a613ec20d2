#include "measure/Comparison.h"

#include "measure/ComparisonKernels.h"

namespace vkern
{
namespace
{

constexpr Index kValuesPerGpuPart = 8192;
constexpr Index kMaxGpuParts = 1024;

ComponentComparison errorsIn(const Tally<double>* tallies, int count)
{
  constexpr long double kSquaredScale = static_cast<long double>(kErrorScale) * kErrorScale;
  ComponentComparison total;
  for (const Tally<double>* tally = tallies; tally < tallies + count; ++tally)
  {
    total.include({ { tally->lowestOriginal, tally->highestOriginal }, tally->maxError,
      tally->smallSquares / kSquaredScale + tally->squares + tally->largeSquares * kSquaredScale,
      tally->maxRelativeError,
      tally->shift + tally->largeShift * static_cast<long double>(kErrorScale), tally->count });
  }
  return total;
}

ValueRange rangeIn(const Tally<double>* tallies, int count)
{
  ValueRange total;
  for (const Tally<double>* tally = tallies; tally < tallies + count; ++tally)
  {
    total.include({ { tally->lowestDecoded, tally->highestDecoded },
      { tally->lowestFinite, tally->highestFinite } });
  }
  return total;
}

} // namespace

void ComponentComparison::include(const ComponentComparison& other)
{
  original.include(other.original);
  maxError = std::max(maxError, other.maxError);
  squaredError += other.squaredError;
  maxRelativeError = std::max(maxRelativeError, other.maxRelativeError);
  shift += other.shift;
  count += other.count;
}

void ComponentComparison::weigh(double weight)
{
  squaredError = weight > 0 ? squaredError * weight : 0;
  shift = weight > 0 ? shift * weight : 0;
  count *= weight;
}

void Comparison::include(const Comparison& other)
{
  components.include(other.components);
  ranges.include(other.ranges);
}

Comparison Comparison::withoutSums() const
{
  Comparison others = *this;
  for (ComponentComparison& component : others.components)
  {
    component.weigh(0);
  }
  return others;
}

void Comparison::includeExact(const ValueRanges& exact)
{
  Comparison errorless{ {}, exact };
  for (const ValueRange& component : exact.components)
  {
    errorless.components.push_back({ component.finite });
  }
  include(errorless);
}

void compare(const Components& original, const Components& decoded, const Fills& fills,
  Stage& stage, Comparison& result)
{
  const Shape shape = shapeOf(decoded);
  std::vector<ComparisonJob> jobs;
  jobs.reserve(shape.components + 1);
  for (int component = 0; component < shape.components; ++component)
  {
    ComparisonJob& job =
      jobs.emplace_back(ComparisonJob{ original[component], decoded[component] });
    job.fillCount = static_cast<int>(std::min(fills.size(), std::size(job.fills)));
    std::copy_n(fills.begin(), job.fillCount, job.fills);
  }
  if (shape.components > 1)
  {
    jobs.push_back({ decoded.front(), decoded.front(), shape.components });
  }

  const int parts = stage.space() == Space::Host
    ? 1
    : static_cast<int>(std::min(ceilDiv(product(shape.size), kValuesPerGpuPart), kMaxGpuParts));
  const auto collect = [&result, parts, count = shape.components](void* host)
  {
    const auto* tallies = static_cast<const Tally<double>*>(host);
    result = {};
    for (int component = 0; component < count; ++component, tallies += parts)
    {
      result.components.push_back(errorsIn(tallies, parts));
      result.ranges.components.push_back(rangeIn(tallies, parts));
    }
    result.ranges.squaredMagnitude = rangeIn(tallies, count > 1 ? parts : 0);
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

Comparison compare(const Source& original, const Source& decoded)
{
  const Backend backend = backendNear(decoded);
  const Tiling tiles =
    tilesToRead(backend, original.grain() > decoded.grain() ? original : decoded);
  return reduceTiles<Comparison>(backend, tiles.count(), {},
    [&](Index tile, Stage& stage, Comparison& part)
    {
      compare(original.read(tiles[tile], stage), decoded.read(tiles[tile], stage), {}, stage, part);
    });
}

} // namespace vkern
