// A table of the ranges of chunks and bricks, without its checksum. Some bytes before it choose the
// array. What is read must survive being written and read again.
#include "Fuzz/Fuzzing.h"
#include "pyramid/PyramidArray.h"
#include "pyramid/RangeTable.h"

#include <cmath>
#include <cstdlib>

namespace vkern::fuzzing
{
namespace
{

constexpr Index3 kSizes[] = { { 130, 65, 17 }, { 1, 600, 257 }, { 70000, 1, 1 }, { 1, 1, 1 } };

/// Claims to have every chunk, and reads a table for them.
class TableChunks : public pyramid::MemoryChunks
{
public:
  TableChunks(const Shape& shape, const std::vector<pyramid::Coding>& codings, const Bytes& table)
    : MemoryChunks(shape, pyramid::PyramidArray::chunksOf(shape.size))
  {
    readRangeTable(table.data(), static_cast<Index>(table.size()), codings, *this, ranges());
  }

  Index storedBytesOf(int /*component*/, Index /*chunk*/) const override { return 1; }
};

void readTwice(Input& input)
{
  const Shape shape{ ScalarType::Float64, kSizes[input.below(std::size(kSizes))],
    1 + input.below(2) };
  const Index chunkBytes = Index{ 500 } << input.below(8);
  pyramid::Coding coding{ shape.type, true, static_cast<pyramid::Scale>(input.below(3)) };
  const auto lowest = coding.unscaling.lowest = input.take<double>();
  const auto highest = coding.unscaling.highest = input.take<double>();
  if (!std::isfinite(lowest) || !std::isfinite(highest) || lowest > highest)
  {
    return; // A chunk's header has refused these.
  }
  const std::vector codings(shape.components, coding);
  Bytes table(input.left());
  input.take(table.data(), input.left());

  const pyramid::ComponentRanges first = TableChunks(shape, codings, table).ranges();
  std::map<Index, pyramid::RangeRecord> records;
  for (Index number = 0; number < first.front()->chunks().count() * shape.components; ++number)
  {
    records[number] = pyramid::RangeRecord::of(
      first[number % shape.components]->of(number / shape.components), coding, chunkBytes);
  }
  const BrickRanges& before = *first.back();
  const auto after = TableChunks(shape, codings, rangeTableOf(records)).ranges().back();
  for (Index brick = 0; brick < before.bricks().count(); ++brick)
  {
    const Interval narrow = before.in(before.bricks()[brick]);
    const Interval wide = after->in(before.bricks()[brick]);
    if (!(wide.lowest <= narrow.lowest && wide.highest >= narrow.highest))
    {
      std::abort();
    }
  }
}

} // namespace
} // namespace vkern::fuzzing

int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t count)
{
  vkern::fuzzing::Input input(bytes, count);
  try
  {
    vkern::fuzzing::readTwice(input);
  }
  catch (const vkern::InputError&)
  {
    return 0;
  }
  return 0;
}
