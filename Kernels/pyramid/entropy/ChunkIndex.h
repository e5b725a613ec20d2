// Writes and reads the start of a coded chunk, which says where each lane's stream lies:
//
//   flags | first value, scaled | first value, if a literal | palette | index | streams
//
// For each group with streams, the index has the width of their lengths, what its lanes without
// bytes hold, and for each lane whether it has bytes and how many. The last group comes first, so
// that the coarse levels form a prefix of the chunk.
#pragma once

#include "pyramid/entropy/BitStream.h"
#include "pyramid/format/Constants.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

inline constexpr int kFlagBits = 8;
inline constexpr int kWidthBits = 4;
inline constexpr int kContentBits = 6;

/// A stream has at least its two states and its end mark.
inline constexpr int kShortestStreamBytes = 3;

template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;

/// Returns how many lanes of a group have values. The halvings may be absent all the same.
template <class Real>
VKERN_INLINE int lanesIn(const Chunk<Real>& chunk, int group)
{
  return group == chunk.job.groupCount - 1
    ? kLanes
    : Group::numbered(chunk.job.geometry, chunk.size, group).lanes();
}

/// Drops the streams of a group's lanes that all hold one thing throughout, and fills in the
/// group's entry.
template <class Real>
VKERN_INLINE void summarizeGroup(const Chunk<Real>& chunk, int group)
{
  const bool isAbsent = group == chunk.job.groupCount - 1 && !chunk.space.halvesSteps;
  const int lanes = isAbsent ? 0 : lanesIn(chunk, group);
  LaneEntry* entries = chunk.space.group(group).lanes;
  int literal = LaneEntry::kAllZero;
  int lead = 0; // of the lanes with that literal over those with zero residuals
  for (int lane = 0; lane < lanes; ++lane)
  {
    const int content = entries[lane].content;
    literal = literal > 0 ? literal : content == LaneEntry::kVaried ? 0 : content;
    lead += content == LaneEntry::kAllZero ? -1 : content == literal;
  }
  GroupEntry entry{};
  entry.lanes = lanes;
  entry.content = lead > 0 ? literal : LaneEntry::kAllZero;
  unsigned lengths = 0;
  for (int lane = 0; lane < lanes; ++lane)
  {
    const unsigned bytes = entries[lane].content == entry.content ? 0 : entries[lane].bytes;
    entries[lane].bytes = bytes;
    lengths |= bytes > 0 ? 2 * (bytes - kShortestStreamBytes) + 1 : 0;
    entry.streams += bytes > 0;
    entry.streamBytes += bytes;
  }
  entry.lengthBits = bitWidth(lengths);
  chunk.space.groups[group] = entry;
}

/// Returns how many bits the index has for a group before those of its lanes.
VKERN_INLINE int headerBitsOf(const GroupEntry& entry)
{
  return entry.content > 0 ? 2 + kWidthBits + kContentBits
    : entry.streams > 0    ? 2 + kWidthBits
                           : int{ entry.lanes > 0 };
}

template <class Real>
VKERN_INLINE int firstLiteralBitsOf(const Chunk<Real>& chunk)
{
  return chunk.space.startsWithLiteral ? 8 * chunk.job.literals.valueBytes : 0;
}

VKERN_INLINE std::uint32_t indexBytesFor(unsigned bits)
{
  return larger<std::uint32_t>((bits + 7) / 8, kSmallestChunkBytes);
}

/// Finds room for the chunk among the job's bytes, and returns where that starts.
template <class Real>
VKERN_INLINE std::uint8_t* placeChunk(const Chunk<Real>& chunk)
{
  const Job& job = chunk.job;
  unsigned bits = kFlagBits + 8 * sizeof(Real) + firstLiteralBitsOf(chunk);
  bits += chunk.palette()
    ? Palette::kCountBits + 8 * job.literals.valueBytes * chunk.palette()->count
    : 0;
  std::uint32_t bytes = 0;
  for (int group = 0; group < job.groupCount; ++group)
  {
    const GroupEntry entry = chunk.space.groups[group];
    bits += headerBitsOf(entry) +
      (entry.streams > 0 ? entry.lanes + entry.streams * (entry.lengthBits - 1) : 0);
    bytes += entry.streamBytes;
  }
  chunk.space.indexBytes = indexBytesFor(bits);
  bytes += chunk.space.indexBytes;
  const unsigned long long room = roundUp(bytes, kChunkAlignment);
  std::uint64_t& used = job.coded.extents[job.chunkCount()].offset;
#ifdef __CUDACC__
  const std::uint64_t offset = atomicAdd(reinterpret_cast<unsigned long long*>(&used), room);
#else
  const std::uint64_t offset = (used += room) - room;
#endif
  job.coded.extents[chunk.number] = { offset, bytes };
  return job.coded.bytes + offset;
}

/// Writes all that comes before the streams, and gives each lane its offset. All groups must be
/// summarized. The streams must be copied afterwards, since this may write a few bytes too many.
template <class Real>
VKERN_INLINE void writeIndex(const Chunk<Real>& chunk)
{
  ChunkSpace<Real>& space = chunk.space;
  const Palette* palette = chunk.palette();
  BitWriter writer(placeChunk(chunk));
  writer.putLong(space.hasLabels | space.halvesSteps << 1 | space.startsWithLiteral << 2 |
      (palette != nullptr) << 3,
    kFlagBits);
  writer.putLong(bitCast<BitsOf<Real>>(space.firstScaled), 8 * sizeof(Real));
  writer.putLong(space.firstBits, firstLiteralBitsOf(chunk));
  if (palette)
  {
    writer.putLong(palette->count - 1, Palette::kCountBits);
    for (int place = 0; place < palette->count; ++place)
    {
      writer.putLong(palette->entries[place], 8 * chunk.job.literals.valueBytes);
    }
  }
  std::uint32_t offset = 0;
  for (int group = chunk.job.groupCount - 1; group >= 0; --group)
  {
    // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): No geometry has more groups.
    const GroupEntry entry = space.groups[group];
    const unsigned content = entry.content > 0 ? 2 * entry.content + 1 : 0;
    const unsigned fields = entry.lengthBits | content << kWidthBits;
    writer.putLong(fields > 0 ? 2 * fields + 1 : 0, headerBitsOf(entry));
    LaneEntry* entries = space.group(group).lanes;
    for (int lane = 0; entry.streams > 0 && lane < entry.lanes; ++lane)
    {
      const unsigned bytes = entries[lane].bytes;
      writer.put(
        bytes > 0 ? 2 * (bytes - kShortestStreamBytes) + 1 : 0, bytes > 0 ? entry.lengthBits : 1);
      writer.flush();
      entries[lane].offset = offset;
      offset += bytes;
    }
    writer.drain();
  }
  writer.pad(kSmallestChunkBytes);
}

/// Reads all that comes before the streams, and marks the chunk as damaged unless they fill it.
/// Each group's entry must have its lanesIn().
template <class Real>
VKERN_INLINE void readIndex(const Chunk<Real>& chunk, const Constants<Real>& constants)
{
  ChunkSpace<Real>& space = chunk.space;
  const ChunkExtent extent = chunk.job.coded.extents[chunk.number];
  const auto* words = reinterpret_cast<const std::uint32_t*>(chunk.job.coded.bytes + extent.offset);
  unsigned nextWord = 0;
  std::uint64_t pending = 0;
  int available = 0;
  const auto take = [&](int count)
  {
    if (available < count)
    {
      pending |= std::uint64_t{ words[smaller(nextWord++, (extent.bytes - 1) / 4)] } << available;
      available += 32;
    }
    const auto bits = static_cast<std::uint32_t>(pending & lowMask<std::uint64_t>(count));
    pending >>= count;
    available -= count;
    return bits;
  };
  const auto takeLong = [&](int count)
  {
    const std::uint64_t low = take(smaller(count, 32));
    return low | std::uint64_t{ take(larger(count - 32, 0)) } << 32;
  };

  const unsigned flags = take(kFlagBits);
  space.hasLabels = (flags & 1) != 0;
  space.halvesSteps = (flags & 2) != 0;
  space.startsWithLiteral = (flags & 4) != 0;
  // NOLINTNEXTLINE(clang-analyzer-security.ArrayBound): No geometry has more groups.
  space.groups[chunk.job.groupCount - 1].lanes = space.halvesSteps ? kLanes : 0;
  space.firstScaled = bitCast<Real>(static_cast<BitsOf<Real>>(takeLong(8 * sizeof(Real))));
  space.firstBits = takeLong(firstLiteralBitsOf(chunk));
  space.palette.lowest = constants.lowest;
  space.palette.count = (flags & 8) != 0 ? static_cast<int>(take(Palette::kCountBits)) + 1 : 0;
  for (int place = 0; place < space.palette.count; ++place)
  {
    space.palette.entries[place] = takeLong(8 * chunk.job.literals.valueBytes);
  }
  std::uint32_t offset = 0;
  for (int group = chunk.job.groupCount - 1; group >= 0; --group)
  {
    const int lanes = space.groups[group].lanes;
    const bool hasFields = lanes > 0 && take(1) != 0;
    const int lengthBits = hasFields ? static_cast<int>(take(kWidthBits)) : 0;
    const auto content =
      static_cast<std::uint8_t>(hasFields && take(1) != 0 ? take(kContentBits) : 0);
    LaneEntry* entries = space.group(group).lanes;
    for (int lane = 0; lane < lanes; ++lane)
    {
      const auto bytes = static_cast<std::uint16_t>(
        lengthBits > 0 && take(1) != 0 ? take(lengthBits - 1) + kShortestStreamBytes : 0);
      entries[lane] = { offset, bytes, content, false };
      offset += bytes;
    }
  }
  space.indexBytes = indexBytesFor(32 * nextWord - available);
  space.isDamaged = space.indexBytes + offset != extent.bytes;
  if (space.isDamaged)
  {
    *chunk.job.coded.isDamaged = 1;
  }
}

} // namespace pyramid

VKERN_TARGET_END
