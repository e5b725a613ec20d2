#include "IO/Vkh5/Vkh5Ranges.h"

namespace vkern::vkh5
{
namespace
{

/// Names the group of all tables, and the attribute that lists those of a dataset.
constexpr const char* kRangeTables = "RangeTables";

/// HDF5 takes some hundred bytes for a table, and fewer chunks than this are soon decoded.
constexpr Index kFewestChunkBytes = 256 << 10;

using RecordsByPath = std::map<std::string, RangeRecords>;

std::vector<Interval*> intervalsIn(ValueRanges& ranges)
{
  std::vector<Interval*> intervals{ &ranges.squaredMagnitude.all, &ranges.squaredMagnitude.finite };
  for (ValueRange& component : ranges.components)
  {
    intervals.insert(intervals.end(), { &component.all, &component.finite });
  }
  return intervals;
}

std::vector<int> tableNumbersOf(const h5::Node& dataset)
{
  return dataset.has(kRangeTables) ? dataset.get<int>(kRangeTables) : std::vector<int>();
}

} // namespace

void writeRanges(const h5::Node& array, ValueRanges ranges)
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

RangeRecords& RangeRecords::of(const h5::Dataset& dataset)
{
  return dataset.ofFile<RecordsByPath>()[dataset.path()];
}

void writeRangeTables(const h5::Node& file)
{
  constexpr std::size_t kMaxTables = 16000; // as many as an attribute can list
  for (const auto& [path, records] : file.ofFile<RecordsByPath>())
  {
    const Bytes table = rangeTableOf(records.byNumber);
    const h5::Node dataset = file.child(path);
    std::vector<int> numbers = tableNumbersOf(dataset);
    if (records.chunkBytes >= kFewestChunkBytes && !table.empty() && numbers.size() < kMaxTables)
    {
      const h5::Node tables = file.addGroup(kRangeTables);
      writeParts(tables, std::to_string(numbers.emplace_back(tables.childCount())), { table });
      dataset.remove(kRangeTables);
      dataset.set(kRangeTables, numbers);
    }
  }
}

std::vector<FileChunks> rangeTablesOf(const h5::Dataset& dataset)
{
  std::vector<FileChunks> tables = mapped(tableNumbersOf(dataset),
    [&](int number)
    {
      return FileChunks::ofParts(
        h5::Dataset(dataset.root().child(kRangeTables).child(std::to_string(number))), 1);
    });
  if (sumOf(tables, &FileChunks::bytes) > dataset.fileBytes())
  {
    dataset.refuse("has more ranges than the file holds");
  }
  return tables;
}

} // namespace vkern::vkh5
