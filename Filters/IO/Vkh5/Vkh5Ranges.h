// The ranges that a .vkh5 file has of whole arrays, and of the chunks and bricks of Pyramid
// datasets.
#pragma once

#include "IO/Vkh5/Vkh5Object.h"
#include "measure/ValueRanges.h"

namespace vkern::vkh5
{

/// The attribute with each range that VTK may ask for, so that opening a file decodes nothing.
inline constexpr const char* kRanges = "Ranges";

void writeRanges(Object& array, ValueRanges ranges);

/// The result has no components if the array lacks the attribute.
ValueRanges rangesIn(const h5::Node& array, int components);

/// Stores the ranges of a dataset's chunks, if they are worth it, and names the table in `node`.
void storeRangeTable(const h5::Node& node, const std::vector<WrittenChunk>& chunks);

/// The table has one part.
std::optional<FileChunks> rangeTableOf(const h5::Node& dataset);

} // namespace vkern::vkh5
