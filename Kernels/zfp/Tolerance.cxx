#include "zfp/Tolerance.h"

#include "zfp/storage/CompressedArray.h"

#include <numeric>

namespace vkern::zfp
{
namespace
{

constexpr Index kValuesPerSample = 1024;
constexpr Index kFewestSamples = 24;
constexpr Index kMaxSamples = 48;
constexpr Index kMaxTries = 512;
constexpr Index kTriesAtOnce = 64;

/// A box without any costs the same at every tolerance.
bool hasUnmaskedValue(const View& values, const ErrorGuarantee& guarantee)
{
  bool found = false;
  visitFloating(values.type,
    [&](auto zero)
    {
      using Scalar = decltype(zero);
      forEachRow<Scalar, Scalar>(values, values,
        [&](const Scalar* row, Index stride, const Scalar* /*same*/, Index /*same*/, Index count)
        {
          for (Index x = 0; x < count && !found; ++x)
          {
            found = row[x * stride] > guarantee.lowest && row[x * stride] < guarantee.highest &&
              row[x * stride] != 0;
          }
        });
    });
  return found;
}

/// Tells what some small boxes of one component take in a coding.
class Trial
{
public:
  explicit Trial(std::vector<View> samples)
    : samples_(std::move(samples))
  {
  }

  Index rawBits() const
  {
    Index bits = 0;
    for (const View& sample : samples_)
    {
      bits += 8 * product(sample.size) * sizeOf(sample.type);
    }
    return bits;
  }

  Index bitsIn(const Coding& coding)
  {
    Index bits = 0;
    for (const View& sample : samples_)
    {
      const Capacity capacity(sample, coding.parameters);
      const Index groups = ceilDiv(capacity.blocks, kGroupBlocks);
      const Records stream = roomFor(capacity.blocks, capacity.streamBytes);
      const Records patches = roomFor(capacity.blocks, capacity.patchBytes);
      encode(sample, coding, stream, { patches });
      bits += static_cast<Index>(
        stream.starts[groups] + (coding.guarantee ? 8 * patches.starts[groups] : 0));
      stage_.finish();
    }
    return bits;
  }

private:
  Records roomFor(Index blocks, Index bytes)
  {
    return Records::in(
      stage_.scratch(Records::directoryBytes(blocks)), blocks, stage_.scratch(bytes));
  }

  std::vector<View> samples_;
  Stage stage_{ Backend::Cpu };
};

void choose(Trial trial, const ErrorGuarantee& guarantee, Coding& coding)
{
  const int dims = coding.parameters.dims;
  const double bound = guarantee.isWhole ? std::floor(guarantee.bound) + 0.5 : guarantee.bound;
  // On real volumes the best tolerance is near this.
  coding.parameters = Parameters::fixedAccuracy(std::ldexp(bound, dims + 2), dims);
  coding.parameters.rounds = true;
  Index fewest = trial.bitsIn(coding);
  const auto improves = [&](const Coding& other)
  {
    const Index bits = trial.bitsIn(other);
    const bool isSmaller = bits < fewest;
    if (isSmaller)
    {
      coding = other;
      fewest = bits;
    }
    return isSmaller;
  };
  const auto descends = [&](int step)
  {
    int steps = 0;
    for (Coding next = coding;
      (next.parameters.lowestExponent += step) >= kLowestExponent && improves(next);)
    {
      ++steps;
    }
    return steps > 0;
  };
  // The error alternates with the parity of the last plane, so a single step can mislead.
  if (!descends(-1) && !descends(-2))
  {
    descends(1);
  }
  if (2 * fewest > trial.rawBits()) // the bound is near the data's own precision
  {
    improves({ Parameters::lossless(dims) });
  }
}

} // namespace

void chooseTolerances(const Index3& size, const Sampler& sample, std::vector<Coding>& codings)
{
  const Tiling boxes(size, Source::kGrain, kValuesPerSample);
  const auto wanted =
    static_cast<std::size_t>(std::clamp(boxes.count() / 16, kFewestSamples, kMaxSamples));
  // A step near the golden section spreads any number of samples evenly, and visits no box twice.
  auto step = static_cast<Index>(0.6180339887498949 * static_cast<double>(boxes.count()));
  while (boxes.count() > 0 && std::gcd(step, boxes.count()) != 1)
  {
    ++step;
  }
  std::vector<std::vector<View>> samples(codings.size());
  const auto needsMore = [&]
  { return anyOf(samples, [&](const auto& own) { return own.size() < wanted; }); };
  Stage host(Backend::Cpu);
  const Index tries = std::min(boxes.count(), kMaxTries);
  for (Index tried = 0; tried < tries && needsMore();)
  {
    std::vector<Box> next(std::min(kTriesAtOnce, tries - tried));
    std::generate(next.begin(), next.end(), [&] { return boxes[++tried * step % boxes.count()]; });
    for (const Components& values : copiesOf(sample(next), host))
    {
      for (std::size_t component = 0; component < values.size(); ++component)
      {
        if (samples[component].size() < wanted &&
          hasUnmaskedValue(
            values[component], codings[component].guarantee.value_or(ErrorGuarantee{})))
        {
          samples[component].push_back(withoutUnitAxes(values[component], size));
        }
      }
    }
  }
  forEachTile(Backend::Cpu, static_cast<Index>(codings.size()), {},
    [&](Index component, Stage& /*stage*/)
    {
      choose(Trial(std::move(samples[component])),
        codings[component].guarantee.value_or(ErrorGuarantee{}), codings[component]);
    });
}

} // namespace vkern::zfp
