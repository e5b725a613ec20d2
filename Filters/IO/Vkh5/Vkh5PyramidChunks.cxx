#include "IO/Vkh5/Vkh5PyramidChunks.h"

#include "IO/Vkh5/Vkh5Ranges.h"
#include "exec/HostCache.h"
#include "pyramid/Codec.h"

namespace vkern::vkh5
{

using pyramid::ChunkHeader;
using pyramid::contentBytesIn;
using pyramid::kFirstSegmentBytes;
using pyramid::StoredChunk;

/// The codec's bytes of a chunk, as far as the decoder reads them for `level`.
struct PyramidChunks::Start
{
  Bytes padded;
  Index available;
  Index count;
  int level;
};

ChunkHeader headerOf(const ChunkGrid& grid, Index chunk, const pyramid::Coding& coding)
{
  const Box box = grid[chunk].intersection({ {}, grid.size });
  const Index3 size = withoutUnitAxes(box.size, grid.size, 1);
  return { { dimsOf(grid.size) },
    { static_cast<int>(size[0]), static_cast<int>(size[1]), static_cast<int>(size[2]) }, coding };
}

PyramidChunks::PyramidChunks(
  const h5::Dataset& dataset, const ChunkedShape& shape, const Index3& position)
  : shape_(shape)
  , chunks_(dataset, shape.chunkCount())
  , whole_(rangesIn(dataset, shape.shape.components))
  , rangeTable_(rangeTableOf(dataset))
  , cached_(hostCache())
{
  const Box first{ position, { 1, 1, 1 } };
  locate(dataset, first);
  for (const Index number : shape.touching(first))
  {
    if (codings_.emplace_back(parse(number, kFirstSegmentBytes).header.coding).type !=
      shape.shape.type)
    {
      dataset.refuse("has chunks of another type");
    }
  }
}

Index PyramidChunks::storedBytesOf(int component, Index chunk) const
{
  return chunks_.bytesOf(chunk * shape_.shape.components + component);
}

pyramid::ChunkBytes PyramidChunks::read(int component, Index chunk, int level) const
{
  constexpr Index kBookkeepingBytes = 256;
  const Index number = chunk * shape_.shape.components + component;
  std::shared_ptr<const Start> start = cached_.find<Start>(number);
  if (!start || start->level > level)
  {
    start = std::make_shared<Start>(readStart(component, chunk, level));
    cached_.keep(number, start, static_cast<Index>(start->padded.capacity()) + kBookkeepingBytes);
  }
  return { start->padded.data(), static_cast<std::uint32_t>(start->count),
    static_cast<std::uint32_t>(start->available), start };
}

pyramid::ComponentRanges PyramidChunks::ranges() const
{
  pyramid::ComponentRanges ranges = generated(shape_.shape.components,
    [&](int component)
    {
      return std::make_shared<BrickRanges>(shape_.grid,
        whole_.components.empty() ? BrickRanges::kEverything : whole_.components[component].all);
    });
  if (rangeTable_)
  {
    rangeTable_->parse(0, [&](const PaddedBytes& bytes)
      { pyramid::readRangeTable(bytes.data(), bytes.count(), codings_, *this, ranges); });
  }
  return ranges;
}

/// Reads and checks at most `count` bytes.
StoredChunk PyramidChunks::parse(Index number, Index count) const
{
  return chunks_.parse(
    number, [](const PaddedBytes& bytes)
    { return StoredChunk::parse(bytes.data(), bytes.count()); }, count);
}

PyramidChunks::Start PyramidChunks::readStart(int component, Index chunk, int level) const
{
  const Index number = chunk * shape_.shape.components + component;
  const ChunkHeader expected = headerOf(shape_.grid, chunk, codings_[component]);
  const Index3 size{ expected.size[0], expected.size[1], expected.size[2] };
  const Index stored = chunks_.bytesOf(number);
  if (stored > 2 * pyramid::Capacity(expected.coding, expected.geometry, size).codedBytes)
  {
    refuse("a compressed chunk has an impossible size");
  }

  // The index at the start tells how much more a coarse level needs.
  for (Index count = level == 0 ? stored : std::min(kFirstSegmentBytes, stored);;)
  {
    auto [header, coded] = parse(number, count);
    if (header.geometry.dims != expected.geometry.dims || header.size != expected.size ||
      storedCodingOf(header.coding) != storedCodingOf(expected.coding))
    {
      refuse("a compressed chunk has another size or coding than its array");
    }
    const auto available = static_cast<Index>(coded.size());
    const Index headerBytes = contentBytesIn(count) - available;
    coded.resize(roundUp(available, pyramid::kChunkAlignment));
    const Index needed = count == stored
      ? available
      : bytesForLevel(expected.coding, expected.geometry, size, level, coded.data(), available);
    if (needed <= available)
    {
      return { std::move(coded), available, contentBytesIn(stored) - headerBytes,
        count == stored ? 0 : level };
    }
    while (count < stored && contentBytesIn(count) - headerBytes < needed)
    {
      count = std::min(2 * count, stored);
    }
  }
}

} // namespace vkern::vkh5
