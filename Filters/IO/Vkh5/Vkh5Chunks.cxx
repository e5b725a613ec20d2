#include "IO/Vkh5/Vkh5Chunks.h"

#include "core/Crc32.h"

#include <climits>
#include <future>
#include <optional>

namespace vkern::vkh5
{
namespace
{

constexpr const char* kChecksums = "Checksums";
constexpr const char* kEnds = "Ends";

using Batch = std::vector<std::optional<PaddedBytes>>;

/// HDF5 is called from one thread. The others work on a few chunks each in the meantime.
Index batchSize()
{
  return std::min(4 * threadCount(), 64);
}

} // namespace

ChunkedShape ChunkedShape::of(const h5::Dataset& dataset, const Index3& size, Index mostChunks)
{
  const h5::Layout& found = dataset.layout();
  const std::size_t rank = found.dims.size();
  if (rank < 1 || rank > 4 || found.chunk.size() != rank ||
    (rank % 2 == 0 && (found.dims.back() < 1 || found.dims.back() > INT_MAX)))
  {
    dataset.refuse("is not laid out in chunks of an array");
  }
  ChunkedShape chunked{ { found.type, size,
                          rank % 2 == 0 ? static_cast<int>(found.dims.back()) : 1 },
    { size, { 1, 1, 1 } }, rank < 3, !found.filters.empty() };
  bool fits = !chunked.isRow || product(size) == size[0];
  double chunks = chunked.splitsComponents ? chunked.shape.components : 1;
  for (int axis = 0; axis < (chunked.isRow ? 1 : 3); ++axis)
  {
    const Index side = chunked.grid.side[axis] =
      static_cast<Index>(found.chunk[chunked.isRow ? 0 : 2 - axis]);
    fits &= side >= 1 && side <= size[axis] &&
      (!chunked.splitsComponents || side % Source::kGrain == 0 || side == size[axis]);
    chunks *= fits ? static_cast<double>(ceilDiv(size[axis], side)) : 1;
  }
  const h5::Layout expected = chunked.layout();
  if (!fits || chunks > static_cast<double>(mostChunks) || expected.dims != found.dims ||
    expected.chunk != found.chunk)
  {
    dataset.refuse("does not have the size of its grid");
  }
  return chunked;
}

h5::Layout ChunkedShape::layout() const
{
  h5::Layout made{ shape.type, {}, {} };
  for (int axis = isRow ? 0 : 2; axis >= 0; --axis)
  {
    made.dims.push_back(shape.size[axis]);
    made.chunk.push_back(grid.side[axis]);
  }
  if (shape.components > 1)
  {
    made.dims.push_back(shape.components);
    made.chunk.push_back(splitsComponents ? 1 : shape.components);
  }
  return made;
}

h5::Dims ChunkedShape::cornerOf(Index chunk) const
{
  const Index perPlace = splitsComponents ? shape.components : 1;
  const Index3 origin = grid[chunk / perPlace].origin;
  h5::Dims corner(origin.rend() - (isRow ? 1 : 3), origin.rend());
  corner.push_back(chunk % perPlace); // HDF5 does not look at it if there is one component
  return corner;
}

std::vector<Index> ChunkedShape::touching(const Box& box) const
{
  const Index perPlace = splitsComponents ? shape.components : 1;
  const std::vector<Index> places = grid.touching(box);
  return generated(static_cast<Index>(places.size()) * perPlace,
    [&](Index number) { return places[number / perPlace] * perPlace + number % perPlace; });
}

void writeChunks(const h5::Dataset& dataset, const ChunkedShape& shape, const Progress& progress,
  const std::function<PaddedBytes(Index chunk, Stage& stage)>& make)
{
  std::vector<std::uint32_t> checksums(shape.chunkCount());
  writeBareChunks(dataset, shape, shape.touching({ {}, shape.shape.size }), progress,
    [&](Index chunk, Stage& stage)
    {
      PaddedBytes bytes = make(chunk, stage);
      checksums[chunk] = crc32Of(bytes.data(), bytes.count());
      return bytes;
    });
  dataset.set(kChecksums, checksums);
}

void writeBareChunks(const h5::Dataset& dataset, const ChunkedShape& shape,
  const std::vector<Index>& chunks, const Progress& progress,
  const std::function<PaddedBytes(Index chunk, Stage& stage)>& make)
{
  const auto count = static_cast<Index>(chunks.size());
  const auto makeBatch = [&](Index first)
  {
    Batch batch(std::clamp<Index>(count - first, 0, batchSize()));
    forEachTile(Backend::Cpu, static_cast<Index>(batch.size()), {},
      [&](Index item, Stage& stage) { batch[item].emplace(make(chunks[first + item], stage)); });
    return batch;
  };
  Batch batch = makeBatch(0);
  for (Index first = 0; first < count; first += batchSize())
  {
    partOf(progress, first, 0, count); // reports, and may abort
    std::future<Batch> next =
      std::async(first + batchSize() < count ? std::launch::async : std::launch::deferred,
        makeBatch, first + batchSize());
    Index place = first;
    for (const std::optional<PaddedBytes>& bytes : batch)
    {
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): makeBatch() fills them all
      dataset.writeChunk(shape.cornerOf(chunks[place++]), bytes->data(), bytes->count());
    }
    batch = next.get();
  }
}

void writeParts(const h5::Node& parent, const std::string& name,
  const std::vector<std::vector<std::uint8_t>>& parts)
{
  std::vector<Index> ends =
    offsetsOf(parts, [](const auto& part) { return static_cast<Index>(part.size()); });
  ends.erase(ends.begin());
  std::vector<std::uint32_t> checksums(parts.size());
  const auto bytesOf = [&](Index part) { return static_cast<Index>(parts[part].size()); };
  const auto count = static_cast<Index>(parts.size());
  forEachTile(Backend::Cpu, count, {}, [&](Index part, Stage& /*stage*/)
    { checksums[part] = crc32Of(parts[part].data(), bytesOf(part)); });

  const auto dataset = h5::Dataset::create(
    parent, name, { ScalarType::UInt8, { static_cast<hsize_t>(ends.back()) }, {} });
  for (Index part = 0; part < count; ++part)
  {
    if (bytesOf(part) > 0)
    {
      dataset.writeBytes(ends[part] - bytesOf(part), parts[part].data(), bytesOf(part));
    }
  }
  dataset.set(kEnds, ends);
  dataset.set(kChecksums, checksums);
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
