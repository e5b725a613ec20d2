#include "measure/Distribution.h"

#include "measure/OctaveHistogram.h"
#include "source/JoinedSource.h"

#include <cmath>

namespace vkern
{
namespace
{

using Bin = OctaveHistogram::Bin;

constexpr double kGapInRanges = 4;
constexpr int kMaxPlateaus = Bin::kMostListed;
constexpr Index kValuesPerSpike = 1000; // and at least kMinSpikes are allowed
constexpr Index kMinSpikes = 16;

// Values this small beside those of the other sign are taken for rounding errors.
constexpr double kNegligibleShare = 1e-4;

constexpr Index kSampledRows = 64;
constexpr Index kSampledRowLength = 256;

/// What a few values prove about a component.
struct Sample
{
  void add(double value, const Extrema& extrema, ScalarType type)
  {
    const long double range = static_cast<long double>(extrema.highest) - extrema.lowest;
    const auto place = range > 0 ? (static_cast<long double>(value) - extrema.lowest) / range : 0;
    ++counts[std::clamp(static_cast<int>(kParts * place), 0, kParts - 1)];
    hasFraction |= value > extrema.lowest && value < extrema.highest && !isWholeNumber(value, type);
  }

  void include(const Sample& other)
  {
    std::transform(counts.begin(), counts.end(), other.counts.begin(), counts.begin(), std::plus());
    hasFraction |= other.hasFraction;
  }

  /// Beside outliers, the other values span at most a fifth of the range. Plateaus are too few to
  /// fill a quarter of it, and spikes too rare.
  bool mayHaveOutliers() const
  {
    const Index rare = std::accumulate(counts.begin(), counts.end(), Index{}) * 2 / kValuesPerSpike;
    return std::search_n(counts.begin(), counts.end(), kParts / 4, rare + 1, std::greater()) ==
      counts.end();
  }

  static constexpr int kParts = 64;

  std::array<Index, kParts> counts{}; // in equal parts of the range
  bool hasFraction = false;           // between the extremes
};

std::vector<Sample> sample(const Sources& pieces, const std::vector<Extrema>& extrema,
  const Fills& fills, const Ranks& ranks)
{
  const ScalarType type = pieces.empty() ? ScalarType::Float64 : pieces.front()->shape().type;
  Sources rows;
  for (Index row = 0; row < kSampledRows && !pieces.empty(); ++row)
  {
    const auto& piece = pieces[row * pieces.size() / kSampledRows];
    const Index3 size = piece->shape().size;
    const auto spread = [&](int axis, double stride)
    {
      return static_cast<Index>(
        std::fmod(stride * static_cast<double>(row + 1), 1) * static_cast<double>(size[axis]));
    };
    const Index first = spread(0, 0.8191725) / kSampledRowLength * kSampledRowLength;
    const Box box{ { first, spread(1, 0.6710436), spread(2, 0.5497005) },
      { kSampledRowLength, 1, 1 } };
    if (product(size) > 0)
    {
      rows.push_back(partOf(piece, {}, box.intersection({ {}, size })));
    }
  }
  std::vector<Sample> samples(extrema.size());
  Stage host(Backend::Cpu);
  const std::vector<Components> copies = copiesOf(rows, host);
  for (std::size_t component = 0; component < extrema.size(); ++component)
  {
    const Extrema& own = extrema[component];
    const auto add = [&](double value) { samples[component].add(value, own, type); };
    for (const Components& row : copies)
    {
      const View& values = row[component];
      for (Index x = 0; x < values.size[0]; ++x)
      {
        const double value = visitFloating(
          type, [&](auto zero) -> double { return *values.at<decltype(zero)>({ x, 0, 0 }); });
        if (std::isfinite(value) && std::find(fills.begin(), fills.end(), value) == fills.end())
        {
          add(value);
        }
      }
    }
    if (own.count > 0)
    {
      add(own.lowest);
      add(own.highest);
    }
  }
  return ranks.allReduce(samples);
}

/// Adds up the bins beyond a gap.
struct Outliers
{
  void add(const Bin& bin, Index mostSpikes)
  {
    spikes += bin.isListed() ? 0 : bin.count;
    for (int place = 0; bin.isListed() && place < bin.distinct; ++place)
    {
      bin.counts[place] > mostSpikes / kMinSpikes ? plateaus.push_back(bin.values[place])
                                                  : void(spikes += bin.counts[place]);
    }
  }

  Index spikes = 0;
  std::vector<double> plateaus;
};

Distribution withoutOutliers(const OctaveHistogram& histogram)
{
  const std::vector<Bin>& bins = histogram.bins;
  const auto count = static_cast<int>(bins.size());
  const Index mostSpikes = std::max(sumOf(bins, &Bin::count) / kValuesPerSpike, kMinSpikes);
  const auto areFew = [&](const Outliers& outliers)
  { return outliers.spikes <= mostSpikes && outliers.plateaus.size() <= kMaxPlateaus; };
  const auto rangeOf = [&](int first, int last)
  { return static_cast<long double>(bins[last].highest) - bins[first].lowest; };
  const auto gapAfter = [&](int bin)
  {
    return bin < 0 || bin == count - 1
      ? HUGE_VALL
      : static_cast<long double>(bins[bin + 1].lowest) - bins[bin].highest;
  };

  // A gap is wider than the bins beside it, so only the few bins that end at one are tried.
  const auto endsAtGap = [&](int bin) { return gapAfter(bin) > kGapInRanges * rangeOf(bin, bin); };
  const std::vector<int> lasts = indicesWhere(count, endsAtGap);
  int lowest = 0;
  int highest = count - 1;
  Outliers found;
  Outliers below;
  for (int first = 0; first < count && areFew(below); below.add(bins[first++], mostSpikes))
  {
    for (const int last : lasts)
    {
      const long double range = last < first ? 0 : rangeOf(first, last);
      if (range > 0 && range < rangeOf(lowest, highest) &&
        std::min(gapAfter(first - 1), gapAfter(last)) > kGapInRanges * range)
      {
        Outliers both = below;
        std::for_each(
          bins.begin() + last + 1, bins.end(), [&](const Bin& bin) { both.add(bin, mostSpikes); });
        if (areFew(both))
        {
          std::tie(lowest, highest, found) = std::tuple(first, last, both);
        }
      }
    }
  }

  // Among whole numbers, an extreme such as -99.9 stands out wherever it lies.
  const auto isOddEnd = [&](int bin)
  { return (bin == 0 || bin == count - 1) && bins[bin].distinct == 1 && bins[bin].hasFraction; };
  const int first = lowest + isOddEnd(lowest);
  const int last = highest - isOddEnd(highest);
  const bool isWhole = first <= last && rangeOf(first, last) > 0 &&
    std::none_of(&bins[first], &bins[last] + 1, std::mem_fn(&Bin::hasFraction));
  for (const int end : { lowest, highest })
  {
    if (isWhole && isOddEnd(end))
    {
      found.add(bins[end], mostSpikes);
    }
  }
  std::tie(lowest, highest) = isWhole ? std::pair(first, last) : std::pair(lowest, highest);

  std::sort(found.plateaus.begin(), found.plateaus.end());
  Distribution distribution{ bins[lowest].lowest, bins[highest].highest, 0, isWhole,
    found.plateaus };
  for (int bin = lowest; bin <= highest; ++bin)
  {
    const double size = std::min(std::abs(bins[bin].lowest), std::abs(bins[bin].highest));
    double& smallest = distribution.smallestMagnitude;
    smallest = smallest == 0 || (size > 0 && size < smallest) ? size : smallest;
  }
  return distribution;
}

Distribution withAllValues(const Extrema& extrema)
{
  const double smallest = extrema.lowest == extrema.highest ? std::abs(extrema.lowest)
    : extrema.lowest >= 0  ? (extrema.lowest > 0 ? extrema.lowest : extrema.aboveLowest)
    : extrema.highest <= 0 ? -(extrema.highest < 0 ? extrema.highest : extrema.belowHighest)
                           : 0;
  return extrema.count > 0 ? Distribution{ extrema.lowest, extrema.highest, smallest }
                           : Distribution{};
}

/// Returns whether the values between `lowest` and `highest` have one sign, apart from an extreme
/// that may be a fill value and from rounding errors.
bool haveOneSign(const Extrema& extrema, double lowest, double highest)
{
  const double low = std::max(lowest, extrema.aboveLowest);
  const double high = std::min(highest, extrema.belowHighest);
  return lowest >= 0 || highest <= 0 ||
    (low < high && (low >= -kNegligibleShare * high || high <= -kNegligibleShare * low));
}

/// Collective.
bool needsHistogram(const Sources& pieces, const std::vector<Extrema>& extrema, const Fills& fills,
  const DistributionRequest& request, const Ranks& ranks)
{
  const std::vector<Sample> samples = sample(pieces, extrema, fills, ranks);
  const auto isUnsettled = [&](std::size_t component)
  {
    const Extrema& own = extrema[component];
    return own.lowest < own.highest &&
      (samples[component].mayHaveOutliers() ||
        (!request.areIntegers && !samples[component].hasFraction) ||
        (own.lowest < 0 && own.highest > 0 &&
          (request.needsSmallestMagnitude || haveOneSign(own, own.lowest, own.highest))));
  };
  return !indicesWhere(extrema.size(), isUnsettled).empty();
}

} // namespace

Distribution distributionOf(
  const Extrema& extrema, const OctaveHistogram& histogram, const DistributionRequest& request)
{
  Distribution distribution = histogram.bins.empty() || extrema.lowest == extrema.highest
    ? withAllValues(extrema)
    : withoutOutliers(histogram);
  distribution.isWhole |= request.areIntegers && extrema.count > 0;
  distribution.hasOneSign = haveOneSign(extrema, distribution.lowest, distribution.highest);

  // The result must not show whether a sample has made the histogram needless.
  if (!request.needsSmallestMagnitude && !distribution.hasOneSign)
  {
    distribution.smallestMagnitude = 0;
  }
  return distribution;
}

std::vector<Distribution> findDistributions(const Sources& pieces,
  const std::vector<Extrema>& extrema, const Fills& fills, const DistributionRequest& request,
  const Ranks& ranks)
{
  const auto components = static_cast<int>(extrema.size());
  std::vector<OctaveHistogram> histograms(components);
  if (request.mayNeedHistogram() && needsHistogram(pieces, extrema, fills, request, ranks))
  {
    histograms = ranks.allReduce(octaveHistogramsOf(pieces, components, fills));
  }
  return generated(components, [&](int component)
    { return distributionOf(extrema[component], histograms[component], request); });
}

} // namespace vkern
