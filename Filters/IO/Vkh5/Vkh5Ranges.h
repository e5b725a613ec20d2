// The ranges that a .vkh5 file has of whole arrays, and of the chunks and bricks of Pyramid
// datasets.
#pragma once

#include "IO/Vkh5/Vkh5Chunks.h"
#include "pyramid/RangeTable.h"

namespace vkern::vkh5
{

/// The attribute with each range that VTK may ask for, so that opening a file decodes nothing.
inline constexpr const char* kRanges = "Ranges";

void writeRanges(const h5::Node& array, ValueRanges ranges);

/// The result has no components if the array lacks the attribute.
ValueRanges rangesIn(const h5::Node& array, int components);

/// Collects the records of the chunks that this rank adds to a dataset.
struct RangeRecords
{
  static RangeRecords& of(const h5::Dataset& dataset);

  std::map<Index, pyramid::RangeRecord> byNumber;
  Index chunkBytes = 0;
};

/// Writes a table for the records of each dataset. Call it once, before the file is closed.
void writeRangeTables(const h5::Node& file);

/// Returns the tables that the ranks have written for a dataset. Each has one part.
std::vector<FileChunks> rangeTablesOf(const h5::Dataset& dataset);

} // namespace vkern::vkh5
