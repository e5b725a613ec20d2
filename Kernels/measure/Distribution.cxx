#include "measure/Distribution.h"

#include "exec/TileReduction.h"
#include "source/JoinedSource.h"
#include "source/PieceLoop.h"

#include <cmath>

namespace vkern
{
namespace
{

constexpr double kGapInRanges = 4;
constexpr int kMaxPlateaus = 12;
constexpr Index kValuesPerSpike = 1000; // and at least kMinSpikes are allowed
constexpr Index kMinSpikes = 16;

constexpr Index kSampledRows = 64;
constexpr Index kSampledRowLength = 256;
constexpr Index kTileValues = 1 << 20;

bool isWholeNumber(double value, ScalarType type)
{
  const double largest = type == ScalarType::Float32 ? 0x1p24 : 0x1p53;
  return std::abs(value) <= largest && value == static_cast<double>(static_cast<Index>(value));
}

/// Calls `visit` with each value of a floating host view that is finite and is not a fill value.
template <class Visit>
void forEachOrdinary(const View& view, const Fills& fills, Visit visit)
{
  visitFloating(view.type,
    [&](auto zero)
    {
      using Scalar = decltype(zero);
      forEachRow<Scalar, Scalar>(view, view,
        [&](const Scalar* row, Index stride, const Scalar*, Index, Index length)
        {
          for (Index x = 0; x < length; ++x)
          {
            const double value = row[x * stride];
            if (std::isfinite(value) && std::find(fills.begin(), fills.end(), value) == fills.end())
            {
              visit(value);
            }
          }
        });
    });
}

/// What a few values prove about a component.
struct Sample
{
  void add(double value, const Extrema& extrema, ScalarType type)
  {
    const long double range = static_cast<long double>(extrema.highest) - extrema.lowest;
    const auto place = range > 0 ? (static_cast<long double>(value) - extrema.lowest) / range : 0;
    ++counts[std::clamp(static_cast<int>(kParts * place), 0, kParts - 1)];
    hasFraction |= !isWholeNumber(value, type);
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
  bool hasFraction = false;
};

std::vector<Sample> sample(const Sources& pieces, const std::vector<Extrema>& extrema,
  const Fills& fills, ScalarType type, const Ranks& ranks)
{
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
      forEachOrdinary(row[component], fills, add);
    }
    if (own.count > 0)
    {
      add(own.lowest);
      add(own.highest);
    }
  }
  return ranks.allReduce(samples);
}

/// The values within a quarter of an octave. Zero has a bin of its own.
struct Bin
{
  static constexpr int kKeys = 1 << 14;

  static int keyOf(double value)
  {
    std::uint64_t bits = 0;
    std::memcpy(&bits, &value, sizeof(bits));
    return value == 0 ? kKeys : static_cast<int>(bits >> 50);
  }

  void add(double value, Index times)
  {
    lowest = std::min(lowest, value);
    highest = std::max(highest, value);
    count += times;
    if (distinct <= kMaxPlateaus)
    {
      const auto place = std::find(values, values + distinct, value) - values;
      values[place] = value;
      counts[place] += times;
      distinct += place == distinct;
    }
  }

  void include(const Bin& other)
  {
    const Index both = count + other.count;
    for (int place = 0; place < other.distinct; ++place)
    {
      add(other.values[place], other.counts[place]);
    }
    lowest = std::min(lowest, other.lowest);
    highest = std::max(highest, other.highest);
    count = both;
  }

  double lowest = Extrema::kInfinity;
  double highest = -Extrema::kInfinity;
  Index count = 0;

  /// The values are listed until there is one more than kMaxPlateaus.
  int distinct = 0;
  double values[kMaxPlateaus + 1] = {};
  Index counts[kMaxPlateaus + 1] = {};
};

struct Histogram
{
  void include(const Histogram& other)
  {
    hasFraction |= other.hasFraction;
    for (const Bin& bin : other.bins)
    {
      const auto place = std::partition_point(bins.begin(), bins.end(), [&](const Bin& own)
        { return own.lowest < bin.lowest && Bin::keyOf(own.lowest) != Bin::keyOf(bin.lowest); });
      const bool exists =
        place != bins.end() && Bin::keyOf(place->lowest) == Bin::keyOf(bin.lowest);
      exists ? place->include(bin) : void(bins.insert(place, bin));
    }
  }

  auto fields() { return std::tie(bins, hasFraction); }

  std::vector<Bin> bins; // those with values, in rising order
  bool hasFraction = false;
};

Histogram histogramOf(const View& values, const Fills& fills)
{
  Histogram histogram;
  std::vector<std::uint16_t> places(Bin::kKeys + 1); // one more than each bin's index
  forEachOrdinary(values, fills,
    [&](double value)
    {
      std::uint16_t& place = places[Bin::keyOf(value)];
      if (place == 0)
      {
        histogram.bins.emplace_back();
        place = histogram.bins.size();
      }
      histogram.bins[place - 1].add(value + 0.0, 1);
      histogram.hasFraction = histogram.hasFraction || !isWholeNumber(value, values.type);
    });
  std::sort(histogram.bins.begin(), histogram.bins.end(),
    [](const Bin& first, const Bin& second) { return first.lowest < second.lowest; });
  return histogram;
}

std::vector<Histogram> histogramsOf(
  const Sources& pieces, std::size_t components, const Fills& fills, const Ranks& ranks)
{
  using Histograms = StateVector<Histogram>;
  std::vector<Histograms> ofPieces(pieces.size());
  forEachPiece(workloadsOf(pieces),
    [&](std::size_t index)
    {
      const Source& piece = *pieces[index];
      const Tiling tiles(piece.shape().size, piece.grain(), kTileValues / piece.shape().components);
      ofPieces[index] = reduceTiles<Histograms>(Backend::Cpu, tiles.count(), {},
        [&](Index tile, Stage& stage, Histograms& histograms)
        {
          for (const View& component : piece.read(tiles[tile], stage))
          {
            histograms.push_back(histogramOf(component, fills));
          }
        });
    });
  std::vector<Histogram> all = combined(ofPieces);
  all.resize(components);
  return ranks.allReduce(all);
}

/// Adds up the bins beyond a gap.
struct Outliers
{
  void add(const Bin& bin, Index mostSpikes)
  {
    const bool isListed = bin.distinct <= kMaxPlateaus;
    spikes += isListed ? 0 : bin.count;
    for (int place = 0; isListed && place < bin.distinct; ++place)
    {
      bin.counts[place] > mostSpikes / kMinSpikes ? plateaus.push_back(bin.values[place])
                                                  : void(spikes += bin.counts[place]);
    }
  }

  Index spikes = 0;
  std::vector<double> plateaus;
};

Distribution distributionOf(const Histogram& histogram)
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

  std::sort(found.plateaus.begin(), found.plateaus.end());
  Distribution distribution{ bins[lowest].lowest, bins[highest].highest, 0, !histogram.hasFraction,
    found.plateaus };
  for (int bin = lowest; bin <= highest; ++bin)
  {
    const double size = std::min(std::abs(bins[bin].lowest), std::abs(bins[bin].highest));
    double& smallest = distribution.smallestMagnitude;
    smallest = smallest == 0 || (size > 0 && size < smallest) ? size : smallest;
  }
  return distribution;
}

Distribution withoutOutliers(const Extrema& extrema, bool isWhole)
{
  const double smallest = extrema.lowest == extrema.highest ? std::abs(extrema.lowest)
    : extrema.lowest >= 0  ? (extrema.lowest > 0 ? extrema.lowest : extrema.aboveLowest)
    : extrema.highest <= 0 ? -(extrema.highest < 0 ? extrema.highest : extrema.belowHighest)
                           : 0;
  return extrema.count > 0 ? Distribution{ extrema.lowest, extrema.highest, smallest, isWhole }
                           : Distribution{};
}

} // namespace

std::vector<Distribution> findDistributions(const Sources& pieces,
  const std::vector<Extrema>& extrema, const Fills& fills, const DistributionRequest& request,
  const Ranks& ranks)
{
  auto distributions =
    mapped(extrema, [&](const Extrema& own) { return withoutOutliers(own, request.areIntegers); });
  if (request.areIntegers && !request.needsOutliers)
  {
    return distributions;
  }
  const bool isDouble =
    ranks.any(!pieces.empty() && pieces[0]->shape().type == ScalarType::Float64);
  const std::vector<Sample> samples =
    sample(pieces, extrema, fills, isDouble ? ScalarType::Float64 : ScalarType::Float32, ranks);
  const std::vector<std::size_t> unsettled = indicesWhere(extrema.size(),
    [&](std::size_t component)
    {
      const Extrema& own = extrema[component];
      return own.lowest < own.highest &&
        (samples[component].mayHaveOutliers() ||
          (!request.areIntegers && !samples[component].hasFraction) ||
          (request.needsSmallestMagnitude && own.lowest < 0 && own.highest > 0));
    });
  if (!unsettled.empty())
  {
    const std::vector<Histogram> histograms = histogramsOf(pieces, extrema.size(), fills, ranks);
    for (const std::size_t component : unsettled)
    {
      distributions[component] = distributionOf(histograms[component]);
      distributions[component].isWhole |= request.areIntegers;
    }
  }
  return distributions;
}

} // namespace vkern
