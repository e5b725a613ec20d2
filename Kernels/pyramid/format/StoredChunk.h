// Writes and checks a chunk as files store it, with all that is needed to decode it alone:
//
//   version and axes | size | coding | fill values | the codec's bytes
//
// A CRC-32 ends the first 1 KiB, 2 KiB, 4 KiB and so on, and the whole. The coarse levels at the
// start can so be checked without the rest. docs/vkh5.md has the exact layout.
#pragma once

#include "core/ByteCursor.h"
#include "pyramid/format/Coding.h"
#include "pyramid/format/Geometry.h"

namespace vkern::pyramid
{

inline constexpr int kStoredChunkVersion = 1;

/// The first checksum ends here, after the whole header.
inline constexpr Index kFirstSegmentBytes = 1024;

struct ChunkHeader
{
  Geometry geometry;
  Int3 size; // without the array's axes of length one

  /// Of the limits, only those that the decoder reads are stored.
  Coding coding;
};

struct StoredChunk
{
  /// Takes a chunk, or its start up to any checksum. Throws InputError unless the checksums match
  /// and the header is one that can be decoded.
  static StoredChunk parse(const std::uint8_t* stored, Index count);

  ChunkHeader header;
  Bytes coded;
};

/// Returns the stored form of the codec's bytes for one chunk.
Bytes storedChunkOf(const ChunkHeader& header, const std::uint8_t* coded, Index count);

/// Returns a coding as a header holds it. Codings with the same bytes decode alike.
Bytes storedCodingOf(const Coding& coding);

/// Returns `content` with its checksums.
Bytes withChecksums(const Bytes& content);

/// Returns how many of the first `count` bytes of a stored chunk are no checksums.
Index contentBytesIn(Index count);

/// Takes a stored chunk, or its start up to any checksum. Throws InputError unless all match.
Bytes withoutChecksums(const std::uint8_t* stored, Index count);

} // namespace vkern::pyramid
