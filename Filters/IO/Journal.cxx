#include "IO/Journal.h"

#include "core/Collections.h"
#include "core/Crc32.h"

namespace vkern
{
namespace
{

constexpr std::string_view kSignature = "VKH5REDO";
constexpr Index kTrailerBytes = 8 + 4 + kSignature.size();
constexpr const char* kMalformed = "its journal is malformed";

} // namespace

Journal Journal::atEndOf(const InputFile& file)
{
  const Index end = file.bytes() - kTrailerBytes;
  std::uint8_t trailer[kTrailerBytes] = {};
  file.read(std::max<Index>(end, 0), trailer, end < 0 ? 0 : kTrailerBytes);
  ByteCursor numbers(trailer, kTrailerBytes, kMalformed);
  const auto count = numbers.take<Index>();
  const auto checksum = numbers.take<std::uint32_t>();
  if (!std::equal(kSignature.begin(), kSignature.end(), numbers.skip(kSignature.size())) ||
    count < 0 || count > end)
  {
    return {};
  }
  Bytes bytes(count);
  file.read(end - count, bytes.data(), count);
  Journal journal;
  ByteCursor cursor(bytes.data(), crc32Of(bytes.data(), count) == checksum ? count : 0, kMalformed);
  for (Index least = 0; !cursor.isAtEnd();)
  {
    const auto place = cursor.take<Index>();
    const auto length = cursor.take<Index>();
    const std::uint8_t* changed = cursor.skip(length);
    cursor.require(place >= least && place <= end - count - length);
    journal.changes[place].assign(changed, changed + length);
    least = place + length;
  }
  return journal;
}

Bytes Journal::stored() const
{
  Bytes bytes;
  for (const auto& [place, changed] : changes)
  {
    put(bytes, place);
    put<Index>(bytes, static_cast<Index>(changed.size()));
    append(bytes, changed);
  }
  const auto count = static_cast<Index>(bytes.size());
  const std::uint32_t checksum = crc32Of(bytes.data(), count);
  put(bytes, count);
  put(bytes, checksum);
  append(bytes, kSignature);
  return bytes;
}

void Journal::applyTo(Index first, void* bytes, Index count) const
{
  auto change = changes.upper_bound(first);
  for (change = change == changes.begin() ? change : std::prev(change);
    change != changes.end() && change->first < first + count; ++change)
  {
    const auto& [place, changed] = *change;
    const Index from = std::max(first, place);
    const Index end = std::min(first + count, place + static_cast<Index>(changed.size()));
    if (from < end)
    {
      std::memcpy(static_cast<char*>(bytes) + from - first, &changed[from - place], end - from);
    }
  }
}

} // namespace vkern
