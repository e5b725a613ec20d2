#include "IO/Vkh5/Vkh5Ranges.h"

#include "core/Crc32.h"

namespace vkern::vkh5
{
namespace
{

constexpr const char* kRangeTables = "RangeTables";
constexpr const char* kRangeTable = "RangeTable";

/// HDF5 takes some hundred bytes for a table, and fewer chunks than this are soon decoded.
constexpr Index kFewestChunkBytes = 256 << 10;

std::vector<Interval*> intervalsIn(ValueRanges& ranges)
{
  std::vector<Interval*> intervals{ &ranges.squaredMagnitude.all, &ranges.squaredMagnitude.finite };
  for (ValueRange& component : ranges.components)
  {
    intervals.insert(intervals.end(), { &component.all, &component.finite });
  }
  return intervals;
}

} // namespace

void writeRanges(Object& array, ValueRanges ranges)
{
  const auto endsOf = [](const Interval* own) { return std::vector{ own->lowest, own->highest }; };
  array.set(kRanges, flatMapped(intervalsIn(ranges), endsOf));
}

ValueRanges rangesIn(const h5::Node& array, int components)
{
  ValueRanges ranges;
  if (array.has(kRanges))
  {
    const auto ends = array.get<double>(kRanges, 4 * (Index{ components } + 1));
    ranges.components.resize(components);
    auto next = ends.begin();
    for (Interval* interval : intervalsIn(ranges))
    {
      *interval = { *next++, *next++ };
    }
  }
  return ranges;
}

void storeRangeTable(const h5::Node& node, const std::vector<WrittenChunk>& chunks)
{
  std::map<Index, pyramid::RangeRecord> records;
  Index chunkBytes = 0;
  for (const WrittenChunk& chunk : chunks)
  {
    records[chunk.number] = chunk.ranges;
    chunkBytes += chunk.ranges.bytes.empty() ? 0 : chunk.place.count;
  }
  if (chunkBytes < kFewestChunkBytes)
  {
    return;
  }
  const Bytes bytes = pyramid::rangeTableOf(records);
  const auto count = static_cast<Index>(bytes.size());
  const h5::Node tables = node.root().addGroup(kRangeTables);
  const Index number = tables.childCount();
  const auto table = h5::Dataset::create(
    tables, std::to_string(number), { ScalarType::UInt8, { bytes.size() }, {} });
  table.write(0, bytes.data(), count);
  table.set(kEnds, std::vector{ count });
  table.set(kChecksums, std::vector{ crc32Of(bytes.data(), count) });
  node.set(kRangeTable, number);
}

std::optional<FileChunks> rangeTableOf(const h5::Node& dataset)
{
  if (!dataset.has(kRangeTable))
  {
    return std::nullopt;
  }
  const std::string number = std::to_string(dataset.getOne<Index>(kRangeTable));
  return FileChunks::ofParts(h5::Dataset(dataset.root().child(kRangeTables).child(number)), 1);
}

} // namespace vkern::vkh5
