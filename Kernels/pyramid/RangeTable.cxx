#include "pyramid/RangeTable.h"

#include "core/Error.h"

#include <cmath>
#include <cstring>
#include <utility>

namespace vkern::pyramid
{
namespace
{

constexpr int kChunkBits = 16;
constexpr int kBrickBitsStep = 4;
constexpr int kKinds = 3; // of records, with 0, 4 and 8 bits
constexpr Index kChunkBytesPerRecordByte = 100;

/// Numbers the doubles in rising order.
std::uint64_t ordinalOf(double value)
{
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof(bits));
  return bits >> 63 ? ~bits : bits | 1ULL << 63;
}

double fromOrdinal(std::uint64_t ordinal)
{
  const std::uint64_t bits = ordinal >> 63 ? ordinal ^ 1ULL << 63 : ~ordinal;
  double value = 0;
  std::memcpy(&value, &bits, sizeof(bits));
  return value;
}

/// Gives values to codes of some bits. The first and the last are the infinities, so that values
/// beyond the span need not widen it.
class Codes
{
public:
  Codes(int bits, const Interval& span, bool isLogarithmic = false)
    : bits_(bits)
    , last_((1U << bits) - 1)
    , span_(span)
    , isLogarithmic_(isLogarithmic)
  {
  }

  static Codes ofChunks(const Coding& coding)
  {
    return { kChunkBits, { coding.unscaling.lowest, coding.unscaling.highest },
      coding.scale == Scale::Logarithmic };
  }

  /// Appends the codes of both ends, and returns the interval that they stand for.
  Interval put(const Interval& range, Bytes& bytes) const
  {
    std::uint32_t low = 0;
    std::uint32_t high = last_;
    for (std::uint32_t bit = 1U << (bits_ - 1); bit > 0; bit /= 2)
    {
      low += valueOf(low + bit) <= range.lowest ? bit : 0;
      high -= valueOf(high - bit) >= range.highest ? bit : 0;
    }
    for (int shift = 0; shift < 2 * bits_; shift += 8)
    {
      bytes.push_back((low | high << bits_) >> shift);
    }
    return { valueOf(low), valueOf(high) };
  }

  Interval take(const std::uint8_t*& next) const
  {
    std::uint32_t both = 0;
    for (int shift = 0; shift < 2 * bits_; shift += 8)
    {
      both |= std::uint32_t{ *next++ } << shift;
    }
    return { valueOf(both & last_), valueOf(both >> bits_) };
  }

private:
  /// No sum here follows a product, which some machines would round differently.
  double valueOf(std::uint32_t code) const
  {
    if (code <= 1 || code >= last_ - 1)
    {
      return code == 0  ? -HUGE_VAL
        : code == 1     ? span_.lowest
        : code == last_ ? HUGE_VAL
                        : span_.highest;
    }
    const std::uint32_t steps = last_ - 2;
    const std::uint64_t first = ordinalOf(span_.lowest);
    return std::min(span_.highest,
      isLogarithmic_ && span_.lowest < span_.highest
        ? fromOrdinal(first + (ordinalOf(span_.highest) - first) / steps * (code - 1))
        : span_.lowest + (span_.highest - span_.lowest) * (code - 1) / steps);
  }

  int bits_;
  std::uint32_t last_;
  Interval span_;
  bool isLogarithmic_;
};

Index recordBytesFor(Index bricks, int brickBits)
{
  return (kChunkBits + bricks * brickBits) / 4;
}

/// Returns the range of those ends that are neither fill values, outliers nor infinite.
Interval usualEndsOf(const std::vector<Interval>& ranges, const Coding& coding)
{
  const Interval usual{ coding.unscaling.lowest, coding.unscaling.highest };
  Interval span;
  for (const Interval& range : ranges)
  {
    for (const double end : { range.lowest, range.highest })
    {
      span.include(end >= usual.lowest && end <= usual.highest ? Interval{ end, end } : Interval());
    }
  }
  return span.lowest <= span.highest ? span : usual;
}

} // namespace

RangeRecord RangeRecord::of(
  const std::vector<Interval>& ranges, const Coding& coding, Index chunkBytes)
{
  const auto bricks = static_cast<Index>(ranges.size());
  const auto fits = [&](int bits)
  { return recordBytesFor(bricks, bits) + 1 <= chunkBytes / kChunkBytesPerRecordByte; };
  RangeRecord record{ bricks <= 1 ? 0 : fits(8) ? 8 : fits(4) ? 4 : 0 };
  if (record.brickBits > 0)
  {
    const Codes codes(
      record.brickBits, Codes::ofChunks(coding).put(usualEndsOf(ranges, coding), record.bytes));
    for (const Interval& range : ranges)
    {
      codes.put(range, record.bytes);
    }
  }
  else if (bricks > 0 && fits(0))
  {
    Interval all;
    for (const Interval& range : ranges)
    {
      all.include(range);
    }
    Codes::ofChunks(coding).put(all, record.bytes);
  }
  return record;
}

Bytes rangeTableOf(const std::map<Index, RangeRecord>& records)
{
  Bytes table;
  Index next = 0;
  for (const auto& [number, record] : records)
  {
    if (!record.bytes.empty())
    {
      putVarying(table, (number - next) * kKinds + record.brickBits / kBrickBitsStep);
      append(table, record.bytes);
      next = number + 1;
    }
  }
  return table;
}

void readRangeTable(const std::uint8_t* table, Index count, const std::vector<Coding>& codings,
  const ChunkStore& store, const ComponentRanges& ranges)
{
  const auto components = static_cast<Index>(codings.size());
  ByteCursor cursor(table, count, "the ranges of its chunks are malformed");
  for (Index number = 0; !cursor.isAtEnd(); ++number)
  {
    const Index lead = cursor.takeVarying();
    number += lead / kKinds;
    const int brickBits = static_cast<int>(lead % kKinds) * kBrickBitsStep;
    const auto component = static_cast<int>(number % components);
    const Index chunk = number / components;
    BrickRanges& own = *ranges[component];
    cursor.require(chunk < own.chunks().count());
    const Index bricks = product(own.bricksIn(chunk).size);
    const std::uint8_t* next = cursor.skip(recordBytesFor(bricks, brickBits));
    if (store.storedBytesOf(component, chunk) > 0)
    {
      const Interval span = Codes::ofChunks(codings[component]).take(next);
      cursor.require(brickBits == 0 ||
        (-HUGE_VAL < span.lowest && span.lowest <= span.highest && span.highest < HUGE_VAL));
      const Codes codes(brickBits, span);
      own.assume(chunk,
        brickBits == 0 ? std::vector{ span }
                       : generated(bricks, [&](Index) { return codes.take(next); }));
    }
  }
}

} // namespace vkern::pyramid
