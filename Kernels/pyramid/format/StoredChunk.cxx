#include "pyramid/format/StoredChunk.h"

#include "core/Collections.h"
#include "core/Crc32.h"
#include "core/Error.h"
#include "pyramid/format/Job.h"

#include <cmath>
#include <cstring>

namespace vkern::pyramid
{
namespace
{

constexpr Index kChecksumBytes = sizeof(std::uint32_t);

enum Flag : std::uint8_t
{
  kIsWide = 1,
  kRoundsToWhole = 2,
  kHalvesSteps = 4,
  kRoundsAlone = 8,
  kHasFills = 16
};

using Numbers = Unscaling<double>;

/// Lists the numbers that are stored for a scale. On the whole scale, the others follow from them.
std::vector<double Numbers::*> numbersOf(const Coding& coding)
{
  if (coding.scale == Scale::Whole)
  {
    return { &Numbers::lowest, &Numbers::highest, &Numbers::offset };
  }
  std::vector numbers{ &Numbers::lowest, &Numbers::highest, &Numbers::scaledLowest,
    &Numbers::scaledHighest, &Numbers::step, &Numbers::offset };
  if (coding.halvesSteps)
  {
    numbers.push_back(&Numbers::stepsInBlock);
  }
  if (coding.scale == Scale::Logarithmic)
  {
    numbers.insert(numbers.end(),
      { &Numbers::lowStep, &Numbers::scaledLowKnee, &Numbers::logOfLowKnee,
        &Numbers::octavesPerStep, &Numbers::scaledHighKnee, &Numbers::highKnee });
  }
  return numbers;
}

int sideBytesOf(Geometry geometry)
{
  return geometry.dims == 1 ? 2 : 1;
}

/// Returns whether decoded values stay finite, and within what the array's type holds.
bool isDecodable(const Coding& coding)
{
  const Numbers& numbers = coding.unscaling;
  const auto isFinite = [&](double Numbers::* number) { return std::isfinite(numbers.*number); };
  const bool fitsType = visit(coding.type,
    [&](auto zero)
    {
      using Range = std::numeric_limits<decltype(zero)>;
      const double largest =
        std::min(static_cast<double>(Range::max()), Range::is_integer ? 0x1p62 : HUGE_VAL);
      return numbers.lowest >= static_cast<double>(Range::lowest()) && numbers.highest <= largest;
    });
  const double largestScaled = coding.isWide ? 0x1p52 : 0x1p23;
  return allOf(numbersOf(coding), isFinite) && fitsType && numbers.lowest <= numbers.highest &&
    numbers.step > 0 && -largestScaled <= numbers.scaledLowest &&
    numbers.scaledLowest <= numbers.scaledHighest && numbers.scaledHighest <= largestScaled &&
    (coding.isWide || coding.type != ScalarType::Float64);
}

Coding takeCoding(ByteCursor& cursor)
{
  const int kinds = cursor.take<std::uint8_t>();
  const int flags = cursor.take<std::uint8_t>();
  cursor.require(kinds % 16 <= static_cast<int>(ScalarType::UInt64) &&
    kinds / 16 <= static_cast<int>(Scale::Whole) && flags < 2 * kHasFills);
  Coding coding{ static_cast<ScalarType>(kinds % 16), (flags & kIsWide) != 0,
    static_cast<Scale>(kinds / 16), (flags & kRoundsToWhole) != 0, (flags & kHalvesSteps) != 0 };
  coding.limits.roundsAlone = (flags & kRoundsAlone) != 0;

  Numbers& numbers = coding.unscaling;
  for (const auto number : numbersOf(coding))
  {
    numbers.*number = coding.isWide ? cursor.take<double>() : cursor.take<float>();
  }
  if (coding.scale == Scale::Whole)
  {
    numbers.scaledLowest = numbers.lowest - numbers.offset;
    numbers.scaledHighest = numbers.highest - numbers.offset;
    numbers.step = 1;
  }
  cursor.require(isDecodable(coding));

  const int fillCount = (flags & kHasFills) != 0 ? cursor.take<std::uint8_t>() : 0;
  cursor.require(fillCount <= kMaxFills);
  const auto takeFill = [&](auto zero)
  { return static_cast<double>(cursor.take<decltype(zero)>()); };
  coding.limits.fills = generated(fillCount, [&](int) { return visit(coding.type, takeFill); });
  return coding;
}

} // namespace

StoredChunk StoredChunk::parse(const std::uint8_t* stored, Index count)
{
  Bytes content = withoutChecksums(stored, count);
  ByteCursor cursor(content.data(), static_cast<Index>(content.size()),
    "a compressed chunk has a malformed header");
  const int first = cursor.take<std::uint8_t>();
  if (first % 16 != kStoredChunkVersion)
  {
    throw InputError("a compressed chunk has version " + std::to_string(first % 16) +
      ", which needs a later VolumeKernels");
  }
  ChunkHeader header{ { first / 16 }, { 1, 1, 1 }, {} };
  cursor.require(header.geometry.dims >= 1 && header.geometry.dims <= 3);
  for (int axis = 0; axis < header.geometry.dims; ++axis)
  {
    header.size[axis] += cursor.take<int>(sideBytesOf(header.geometry));
    cursor.require(header.size[axis] <= header.geometry.side());
  }
  header.coding = takeCoding(cursor);
  content.erase(content.begin(), content.begin() + cursor.position());
  cursor.require(content.size() >= kSmallestChunkBytes);
  return { std::move(header), std::move(content) };
}

Bytes storedChunkOf(const ChunkHeader& header, const std::uint8_t* coded, Index count)
{
  Bytes content;
  put(content, kStoredChunkVersion + 16 * header.geometry.dims, 1);
  for (int axis = 0; axis < header.geometry.dims; ++axis)
  {
    put(content, header.size[axis] - 1, sideBytesOf(header.geometry));
  }
  append(content, storedCodingOf(header.coding));
  content.insert(content.end(), coded, coded + count);
  return withChecksums(content);
}

Bytes storedCodingOf(const Coding& coding)
{
  const Literals literals(coding.type, coding.limits.fills);
  Bytes bytes;
  put(bytes, static_cast<int>(coding.type) + 16 * static_cast<int>(coding.scale), 1);
  put(bytes,
    coding.isWide * kIsWide + coding.roundsToWhole * kRoundsToWhole +
      coding.halvesSteps * kHalvesSteps + coding.limits.roundsAlone * kRoundsAlone +
      (literals.fillCount > 0) * kHasFills,
    1);
  for (const auto number : numbersOf(coding))
  {
    const double value = coding.unscaling.*number;
    coding.isWide ? put(bytes, value) : put(bytes, static_cast<float>(value));
  }
  if (literals.fillCount > 0)
  {
    put(bytes, literals.fillCount, 1);
  }
  for (int fill = 0; fill < literals.fillCount; ++fill)
  {
    put(bytes, literals.bits[fill], literals.valueBytes);
  }
  return bytes;
}

Bytes withChecksums(const Bytes& content)
{
  Bytes stored;
  stored.reserve(content.size() + 32 * kChecksumBytes);
  std::uint32_t checksum = 0;
  auto next = content.begin();
  for (Index end = kFirstSegmentBytes; next != content.end(); end *= 2)
  {
    const Index room = end - static_cast<Index>(stored.size()) - kChecksumBytes;
    const Index length = std::min<Index>(room, content.end() - next);
    checksum = crc32Of(&*next, length, checksum);
    stored.insert(stored.end(), next, next + length);
    put(stored, checksum);
    next += length;
  }
  return stored;
}

Index contentBytesIn(Index count)
{
  Index content = count - kChecksumBytes;
  for (Index end = kFirstSegmentBytes; end < count; end *= 2)
  {
    content -= kChecksumBytes;
  }
  return content;
}

Bytes withoutChecksums(const std::uint8_t* stored, Index count)
{
  Bytes content;
  content.reserve(count);
  std::uint32_t checksum = 0;
  for (Index start = 0, end = kFirstSegmentBytes; start < count; start = end, end *= 2)
  {
    const Index length = std::min(end, count) - start - kChecksumBytes;
    checksum = crc32Of(stored + start, std::max<Index>(length, 0), checksum);
    if (length < 1 || std::memcmp(&checksum, stored + start + length, kChecksumBytes) != 0)
    {
      throw InputError("a checksum does not match");
    }
    content.insert(content.end(), stored + start, stored + start + length);
  }
  return content;
}

} // namespace vkern::pyramid
