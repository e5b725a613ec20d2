// Writes and reads the start of a coded chunk, which says where each lane's stream lies:
//
//   flags | first value, scaled | first value | index | streams, from the last group to the first
//
// For each group with streams, the index has the width of their lengths, what its lanes without
// bytes hold, and for each lane whether it has bytes and how many. The coarse levels so form a
// prefix of the chunk.
#pragma once

#include "pyramid/entropy/Lane.h"

VKERN_TARGET_BEGIN

namespace pyramid
{

inline constexpr int kFlagBits = 8;
inline constexpr int kWidthBits = 4;
inline constexpr int kContentBits = 6;

/// Calls `field(value, bits)` for each field before the streams, in their order. The function may
/// change the value, so this serves to measure, write and read.
template <class Real, class Field>
VKERN_INLINE void forEachIndexField(const Chunk<Real>& chunk, bool isReading, Field field)
{
  using Bits = std::conditional_t<sizeof(Real) == 4, std::uint32_t, std::uint64_t>;
  ChunkSpace<Real>& space = chunk.space;
  const auto fieldOf = [&](std::uint64_t value, int bits)
  {
    const std::uint64_t low = field(static_cast<std::uint32_t>(value), smaller(bits, 32));
    return bits > 32 ? low | std::uint64_t{ field(value >> 32, bits - 32) } << 32 : low;
  };
  const auto flags = fieldOf(isReading ? 0 : space.hasLabels | space.halvesSteps << 1, kFlagBits);
  space.hasLabels = (flags & 1) != 0;
  space.halvesSteps = (flags & 2) != 0;
  space.firstScaled = bitCast<Real>(
    static_cast<Bits>(fieldOf(isReading ? 0 : bitCast<Bits>(space.firstScaled), 8 * sizeof(Real))));
  space.firstBits = fieldOf(isReading ? 0 : space.firstBits, 8 * chunk.job.literals.valueBytes);

  for (int group = chunk.job.groupCount - 1; group >= 0; --group)
  {
    const int lanes = lanesIn(chunk, group);
    LaneEntry* entries = space.group(group).lanes;
    unsigned lengths = 0;
    int content = LaneEntry::kAllZero;
    for (int lane = 0; lane < lanes && !isReading; ++lane)
    {
      lengths |= entries[lane].bytes;
      content = entries[lane].bytes == 0 ? entries[lane].content : content;
    }
    if (lanes > 0)
    {
      const int width = field(highestOne(2 * lengths + 1), kWidthBits);
      content = field(content > 0, 1) != 0 ? field(content, kContentBits) : 0;
      for (int lane = 0; lane < lanes; ++lane)
      {
        const unsigned known = isReading ? 0 : entries[lane].bytes;
        const auto bytes = width > 0 && field(known > 0, 1) != 0 ? field(known, width) : 0;
        if (isReading)
        {
          entries[lane] = { 0, static_cast<std::uint16_t>(bytes), static_cast<std::int8_t>(content),
            false };
        }
      }
    }
  }
}

/// Gives each lane its offset, and returns the size of the chunk.
template <class Real>
VKERN_INLINE std::uint32_t placeStreams(const Chunk<Real>& chunk, unsigned indexBits)
{
  std::uint32_t offset = larger<std::uint32_t>((indexBits + 7) / 8, kSmallestChunkBytes);
  for (int group = chunk.job.groupCount - 1; group >= 0; --group)
  {
    LaneEntry* entries = chunk.space.group(group).lanes;
    for (int lane = 0, lanes = lanesIn(chunk, group); lane < lanes; ++lane)
    {
      entries[lane].offset = offset;
      offset += entries[lane].bytes;
    }
  }
  return offset;
}

/// Drops the streams of a group's lanes that all hold one thing throughout.
VKERN_INLINE void dropUniformStreams(LaneEntry* entries, int lanes)
{
  int literal = LaneEntry::kAllZero;
  int lead = 0; // of the lanes with that literal over those with zero residuals
  for (int lane = 0; lane < lanes; ++lane)
  {
    const int content = entries[lane].content;
    literal = literal > 0 ? literal : larger(content, 0);
    lead += content == LaneEntry::kAllZero ? -1 : content == literal;
  }
  for (int lane = 0; lane < lanes; ++lane)
  {
    if (entries[lane].content == (lead > 0 ? literal : LaneEntry::kAllZero))
    {
      entries[lane].bytes = 0;
    }
  }
}

/// Finds room for the chunk among the job's bytes, and writes all that comes before its streams.
template <class Real>
VKERN_INLINE void writeIndex(const Chunk<Real>& chunk)
{
  const Job& job = chunk.job;
  for (int group = 0; group < job.groupCount; ++group)
  {
    dropUniformStreams(chunk.space.group(group).lanes, lanesIn(chunk, group));
  }
  unsigned indexBits = 0;
  forEachIndexField(chunk, false,
    [&](std::uint32_t value, int bits)
    {
      indexBits += bits;
      return value;
    });
  const std::uint32_t bytes = placeStreams(chunk, indexBits);
  const unsigned long long room = roundUp(bytes, 4);
  std::uint64_t& used = job.coded.extents[job.chunkCount()].offset;
#ifdef __CUDACC__
  const std::uint64_t offset = atomicAdd(reinterpret_cast<unsigned long long*>(&used), room);
#else
  const std::uint64_t offset = (used += room) - room;
#endif
  job.coded.extents[chunk.number] = { offset, bytes };

  BitWriter writer(job.coded.bytes + offset);
  const auto put = [&](std::uint32_t value, int bits)
  {
    writer.put(value, bits);
    writer.flush();
    return value;
  };
  forEachIndexField(chunk, false, put);
  for (; indexBits % 32 != 0 || indexBits < 8 * kSmallestChunkBytes; ++indexBits)
  {
    put(0, 1);
  }
}

/// Reads all that comes before the streams, and marks the chunk as damaged unless they fill it.
template <class Real>
VKERN_INLINE void readIndex(const Chunk<Real>& chunk)
{
  const ChunkExtent extent = chunk.job.coded.extents[chunk.number];
  const auto* words = reinterpret_cast<const std::uint32_t*>(chunk.job.coded.bytes + extent.offset);
  const unsigned lastWord = (extent.bytes - 1) / 4;
  unsigned position = 0;
  forEachIndexField(chunk, true,
    [&](std::uint32_t /*value*/, int bits)
    {
      const std::uint64_t pair = words[smaller(position / 32, lastWord)] |
        std::uint64_t{ words[smaller(position / 32 + 1, lastWord)] } << 32;
      const auto value = static_cast<std::uint32_t>(lowBitsOf(pair >> position % 32, bits));
      position += bits;
      return value;
    });
  chunk.space.isDamaged = placeStreams(chunk, position) != extent.bytes;
  if (chunk.space.isDamaged)
  {
    *chunk.job.coded.isDamaged = 1;
  }
}

} // namespace pyramid

VKERN_TARGET_END
