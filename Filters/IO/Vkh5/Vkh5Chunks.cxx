#include "IO/Vkh5/Vkh5Chunks.h"

#include "core/Crc32.h"

#include <climits>

namespace vkern::vkh5
{

std::string encodingNameOf(const h5::Node& node)
{
  return node.isGroup() && node.has(kEncodingKey) ? node.text(kEncodingKey) : "";
}

bool isDataset(const h5::Node& node)
{
  return !node.isGroup() || encodingNameOf(node) == kRow;
}

h5::Dataset datasetOf(const h5::Node& node)
{
  return encodingNameOf(node) == kRow
    ? h5::Dataset(node, h5::Dataset(node.child(kRows)), node.getOne<Index>(kRow))
    : h5::Dataset(node);
}

Axes longAxesOf(const Index3& size)
{
  return { size[0] > 1 || (size[1] <= 1 && size[2] <= 1), size[1] > 1, size[2] > 1 };
}

ChunkedShape ChunkedShape::of(const h5::Dataset& dataset, const Index3& size, Index mostChunks)
{
  const h5::Layout& found = dataset.layout();
  if (found.dims.empty() || found.chunk.size() != found.dims.size())
  {
    dataset.refuse("is not laid out in chunks of an array");
  }

  // All ways to leave out axes of length one that give these dimensions mean the same.
  for (unsigned kept = 1; kept < 8; ++kept)
  {
    ChunkedShape chunked{ { found.type, size }, { size, { 1, 1, 1 } }, !found.filters.empty(),
      perAxis([&](int axis) { return (kept >> axis & 1) != 0; }) };
    const std::size_t rank = __builtin_popcount(kept);
    if (found.dims.size() < rank || (found.dims.size() > rank && found.dims.back() - 1 >= INT_MAX))
    {
      continue;
    }
    chunked.shape.components = found.dims.size() > rank ? static_cast<int>(found.dims.back()) : 1;
    bool fits = true;
    double chunks = chunked.splitsComponents ? chunked.shape.components : 1;
    for (int axis = 2, place = 0; axis >= 0; --axis)
    {
      const Index side = chunked.grid.side[axis] =
        chunked.axes[axis] ? static_cast<Index>(found.chunk[place++]) : 1;
      fits &= side >= 1 && side <= size[axis] && (chunked.axes[axis] || size[axis] == 1) &&
        (!chunked.splitsComponents || side % Source::kGrain == 0 || side == size[axis]);
      chunks *= fits ? static_cast<double>(ceilDiv(size[axis], side)) : 1;
    }
    const h5::Layout expected = chunked.layout();
    if (fits && chunks <= static_cast<double>(mostChunks) && expected.dims == found.dims &&
      expected.chunk == found.chunk)
    {
      return chunked;
    }
  }
  dataset.refuse("does not have the size of its grid");
}

h5::Dims ChunkedShape::dimsFor(const Index3& numbers, Index ofComponents) const
{
  h5::Dims dims;
  for (int axis = 2; axis >= 0; --axis)
  {
    dims.insert(dims.end(), axes[axis], numbers[axis]);
  }
  dims.insert(dims.end(), shape.components > 1, ofComponents);
  return dims;
}

h5::Layout ChunkedShape::layout() const
{
  return { shape.type, dimsFor(shape.size, shape.components),
    dimsFor(grid.side, splitsComponents ? 1 : shape.components) };
}

h5::Dims ChunkedShape::cornerOf(Index chunk) const
{
  const Index perPlace = splitsComponents ? shape.components : 1;
  return dimsFor(grid[chunk / perPlace].origin, chunk % perPlace);
}

std::vector<Index> ChunkedShape::touching(const Box& box) const
{
  const Index perPlace = splitsComponents ? shape.components : 1;
  const std::vector<Index> places = grid.touching(box);
  return generated(static_cast<Index>(places.size()) * perPlace,
    [&](Index number) { return places[number / perPlace] * perPlace + number % perPlace; });
}

FileChunks::FileChunks(const h5::Dataset& dataset, Index count)
  : file_(h5::inputOf(dataset))
  , path_(dataset.path())
  , ranges_(count)
{
}

FileChunks FileChunks::touching(
  const h5::Dataset& dataset, const ChunkedShape& shape, const Box& box)
{
  FileChunks chunks(dataset, shape.chunkCount());
  chunks.checksums_ = dataset.get<std::uint32_t>(kChecksums, shape.chunkCount());
  chunks.locate(dataset, shape, box);
  return chunks;
}

FileChunks FileChunks::ofParts(const h5::Dataset& dataset, Index count)
{
  const auto ends = dataset.get<Index>(kEnds, count);
  const h5::Layout& layout = dataset.layout();
  const auto start = static_cast<Index>(H5Dget_offset(dataset)); // negative if it has no bytes
  if (!layout.chunk.empty() || layout.type != ScalarType::UInt8 ||
    !std::is_sorted(ends.begin(), ends.end()) || ends.front() < 0 ||
    layout.dims != h5::Dims{ static_cast<hsize_t>(ends.back()) } ||
    (ends.back() > 0 && (start < 0 || ends.back() > dataset.fileBytes() - start)))
  {
    dataset.refuse("does not hold its parts");
  }
  FileChunks parts(dataset, count);
  parts.checksums_ = dataset.get<std::uint32_t>(kChecksums, count);
  for (Index part = 0, first = 0; part < count; first = ends[part++])
  {
    parts.ranges_[part] = { start + first, ends[part] - first };
  }
  return parts;
}

void FileChunks::locate(const h5::Dataset& dataset, const ChunkedShape& shape, const Box& box)
{
  for (const Index chunk : shape.touching(box))
  {
    FileRange& range = ranges_[chunk];
    range = range.count > 0 ? range : h5::locateChunk(dataset, shape.cornerOf(chunk));
    if (range.count <= 0 || range.first < 0 || range.count > file_->bytes() - range.first)
    {
      dataset.refuse("lacks a chunk");
    }
  }
}

PaddedBytes FileChunks::read(Index chunk, Index count) const
{
  PaddedBytes bytes(std::min(count, bytesOf(chunk)));
  try
  {
    file_->read(ranges_[chunk].first, bytes.data(), bytes.count());
  }
  catch (const InputError& error)
  {
    throw InputError("'" + file_->name() + "': " + error.what());
  }
  if (!checksums_.empty() && crc32Of(bytes.data(), bytes.count()) != checksums_[chunk])
  {
    refuse("a checksum does not match");
  }
  return bytes;
}

void FileChunks::refuse(const std::string& damage) const
{
  throw InputError("'" + file_->name() + "': '" + path_ + "' is damaged: " + damage);
}

} // namespace vkern::vkh5
