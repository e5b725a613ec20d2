#include "measure/OctaveHistogram.h"

#include "source/PieceLoop.h"

#include <cmath>
#include <cstring>

namespace vkern
{
namespace
{

using Bin = OctaveHistogram::Bin;

constexpr Index kTileValues = 1 << 20;
constexpr int kGroupValues = 32;
constexpr int kKeys = 1 << 14;

/// Returns the sign, the exponent and two more bits.
int leadingBitsOf(double value)
{
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return static_cast<int>(bits >> 50);
}

int keyOf(double value)
{
  return value == 0 ? kKeys : leadingBitsOf(value);
}

/// Makes the histogram of one tile.
template <class Scalar>
class Counter
{
public:
  explicit Counter(const Fills& fills)
    : fills_(fills)
  {
  }

  void addRow(const Scalar* row, Index stride, Index length)
  {
    for (Index first = 0; first < length; first += kGroupValues)
    {
      const Index count = std::min<Index>(length - first, kGroupValues);
      const Scalar* group = row + first * stride;
      if (count < kGroupValues || !addTogether(group, stride))
      {
        addEach(group, stride, count);
      }
    }
  }

  OctaveHistogram finish()
  {
    std::for_each(tallies_.begin(), tallies_.end(), [&](Tally& tally) { flush(tally); });
    std::sort(histogram_.bins.begin(), histogram_.bins.end(),
      [](const Bin& first, const Bin& second) { return first.lowest < second.lowest; });
    return std::move(histogram_);
  }

private:
  /// Counts the values in an interval that change nothing but the counts of their bin.
  struct Tally
  {
    bool holds(Scalar value) const { return (value >= lowest) & (value <= highest); }

    Scalar lowest = 1;
    Scalar highest = 0;
    std::int32_t count = 0;
    bool needsWhole = false; // The interval has fractions, and the bin has none yet.
  };

  static bool isWhole(Scalar value) { return isWholeNumber(value, scalarTypeOf<Scalar>()); }

  bool isOrdinary(double value) const
  {
    return std::isfinite(value) && std::find(fills_.begin(), fills_.end(), value) == fills_.end();
  }

  /// In smooth or constant data, one tally takes a whole group.
  bool addTogether(const Scalar* group, Index stride)
  {
    Tally& tally = tallies_[leadingBitsOf(group[0])];
    if (!tally.holds(group[(kGroupValues - 1) * stride]) || tally.needsWhole)
    {
      return false;
    }
    const auto heldAt = [&](auto step)
    {
      int held = 0;
      for (int x = 0; x < kGroupValues; ++x)
      {
        held += tally.holds(group[x * step]);
      }
      return held;
    };
    const int held = stride == 1 ? heldAt(std::integral_constant<int, 1>()) : heldAt(stride);
    tally.count += held == kGroupValues ? held : 0;
    return held == kGroupValues;
  }

  void addEach(const Scalar* group, Index stride, Index count)
  {
    for (Index x = 0; x < count; ++x)
    {
      const Scalar value = group[x * stride];
      if (Tally& tally = tallies_[leadingBitsOf(value)];
        tally.holds(value) && (!tally.needsWhole || isWhole(value)))
      {
        ++tally.count;
      }
      else if (isOrdinary(value))
      {
        restart(tally, value + Scalar{ 0 });
      }
    }
  }

  void restart(Tally& tally, Scalar value)
  {
    flush(tally);
    Bin& bin = binOf(value);
    bin.add(value, 1);
    bin.hasFraction |= !isWhole(value);
    const bool spansBin = !bin.isListed() &&
      !anyOf(fills_, [&](double fill) { return fill >= bin.lowest && fill <= bin.highest; });
    tally.needsWhole = spansBin && !bin.hasFraction;
    tally.lowest = spansBin ? static_cast<Scalar>(bin.lowest) : value;
    tally.highest = spansBin ? static_cast<Scalar>(bin.highest) : value;
  }

  void flush(Tally& tally)
  {
    if (tally.count > 0)
    {
      binOf(tally.lowest).add(tally.lowest, std::exchange(tally.count, 0));
    }
  }

  Bin& binOf(double value)
  {
    std::uint16_t& place = places_[keyOf(value)];
    if (place == 0)
    {
      histogram_.bins.emplace_back();
      place = histogram_.bins.size();
    }
    return histogram_.bins[place - 1];
  }

  const Fills& fills_;
  std::vector<Tally> tallies_ = std::vector<Tally>(kKeys);
  std::vector<std::uint16_t> places_ = std::vector<std::uint16_t>(kKeys + 1); // counted from one
  OctaveHistogram histogram_;
};

OctaveHistogram histogramOf(const View& view, const Fills& fills)
{
  return visitFloating(view.type,
    [&](auto zero)
    {
      using Scalar = decltype(zero);
      Counter<Scalar> counter(fills);
      forEachRow<Scalar, Scalar>(view, view,
        [&](const Scalar* row, Index stride, const Scalar*, Index, Index length)
        { counter.addRow(row, stride, length); });
      return counter.finish();
    });
}

} // namespace

void Bin::add(double value, Index times)
{
  lowest = std::min(lowest, value);
  highest = std::max(highest, value);
  count += times;
  if (isListed())
  {
    const auto place = std::find(values, values + distinct, value) - values;
    values[place] = value;
    counts[place] += times;
    distinct += place == distinct;
  }
}

void Bin::include(const Bin& other)
{
  const Index both = count + other.count;
  for (int place = 0; place < other.distinct; ++place)
  {
    add(other.values[place], other.counts[place]);
  }
  lowest = std::min(lowest, other.lowest);
  highest = std::max(highest, other.highest);
  count = both;
  hasFraction |= other.hasFraction;
}

void OctaveHistogram::include(const OctaveHistogram& other)
{
  for (const Bin& bin : other.bins)
  {
    const auto place = std::partition_point(bins.begin(), bins.end(), [&](const Bin& own)
      { return own.lowest < bin.lowest && keyOf(own.lowest) != keyOf(bin.lowest); });
    const bool exists = place != bins.end() && keyOf(place->lowest) == keyOf(bin.lowest);
    exists ? place->include(bin) : void(bins.insert(place, bin));
  }
}

bool isWholeNumber(double value, ScalarType type)
{
  const double largest = type == ScalarType::Float32 ? 0x1p24 : 0x1p53;
  return std::abs(value) <= largest && value == static_cast<double>(static_cast<Index>(value));
}

StateVector<OctaveHistogram> octaveHistogramsOf(
  const Sources& pieces, int components, const Fills& fills)
{
  using Histograms = StateVector<OctaveHistogram>;
  std::vector<Histograms> ofPieces(pieces.size());
  forEachPiece(workloadsOf(pieces),
    [&](std::size_t index)
    {
      const Source& piece = *pieces[index];
      const Tiling tiles(piece.shape().size, piece.grain(), kTileValues / components);
      ofPieces[index] = reduceTiles<Histograms>(Backend::Cpu, tiles.count(), {},
        [&](Index tile, Stage& stage, Histograms& histograms)
        {
          for (const View& component : piece.read(tiles[tile], stage))
          {
            histograms.push_back(histogramOf(component, fills));
          }
        });
    });
  Histograms all = combined(ofPieces);
  all.resize(components);
  return all;
}

} // namespace vkern
