// Rounds the ranges of chunks and bricks outwards to the few bytes that a file can spare for them.
// docs/vkh5.md has the layout.
#pragma once

#include "pyramid/ChunkStore.h"
#include "pyramid/format/StoredChunk.h"

#include <map>
#include <tuple>

namespace vkern::pyramid
{

/// What a table holds of one component's chunk.
struct RangeRecord
{
  /// Takes what BrickRanges::of() returns. The record has at most 1% of `chunkBytes`, and may so
  /// have no bytes.
  static RangeRecord of(
    const std::vector<Interval>& ranges, const Coding& coding, Index chunkBytes);

  auto fields() { return std::tie(brickBits, bytes); }

  int brickBits = 0; // for each end of a brick's range: 0, 4 or 8
  Bytes bytes{};
};

/// Takes the records by their chunks' numbers, in which the components count fastest.
Bytes rangeTableOf(const std::map<Index, RangeRecord>& records);

/// Gives `ranges` what a table has of the chunks in `store`. Throws InputError if it is malformed.
void readRangeTable(const std::uint8_t* table, Index count, const std::vector<Coding>& codings,
  const ChunkStore& store, const ComponentRanges& ranges);

} // namespace vkern::pyramid
