// Arrays without an encoding in a .vkh5 file.
#include "IO/ChunkwiseSource.h"
#include "IO/Vkh5/Vkh5Values.h"
#include "core/Overlaps.h"

#include <vtk_zlib.h>

#include <cstring>

namespace vkern::vkh5
{
namespace
{

// Higher levels are several times slower on a speckled mask, and lower ones cut long runs short.
constexpr unsigned kDeflateLevel = 4;
constexpr double kLargestDeflateRatio = 1032;

Bytes deflated(const PaddedBytes& values)
{
  uLongf count = compressBound(values.count());
  Bytes stream(count);
  if (compress2(stream.data(), &count, values.data(), values.count(), kDeflateLevel) != Z_OK)
  {
    throw std::bad_alloc();
  }
  stream.resize(count);
  return stream;
}

/// Returns the values of a chunk, which must take `count` bytes.
PaddedBytes unpacked(const FileChunks& chunks, Index chunk, Index count, Packing packing)
{
  if (packing == Packing::None)
  {
    if (chunks.bytesOf(chunk) != count)
    {
      chunks.refuse("a chunk has the wrong size");
    }
    return chunks.read(chunk);
  }
  const PaddedBytes stream = chunks.read(chunk);
  PaddedBytes values(count);
  uLongf found = count;
  if (uncompress(values.data(), &found, stream.data(), stream.count()) != Z_OK ||
    static_cast<Index>(found) != count)
  {
    chunks.refuse("a chunk does not inflate to its size");
  }
  return values;
}

/// The parts lie within the chunk, whose first value is at `corner`.
PaddedBytes chunkOf(
  const std::vector<Piece>& parts, const Index3& corner, const Shape& shape, Stage& stage)
{
  PaddedBytes bytes(shape.bytes());
  if (sumOf(parts, [](const Piece& part) { return product(part.box.size); }) < product(shape.size))
  {
    std::memset(bytes.data(), 0, bytes.count());
  }
  for (const Piece& part : parts)
  {
    part.values->readInto(
      part.box, stage, crop(interleaved(bytes.data(), shape), part.placed().relativeTo(corner)));
  }
  stage.finish();
  return bytes;
}

} // namespace

Object writePlain(const std::vector<Piece>& pieces, const Shape& shape, const Ranks& ranks,
  Plan& plan, Packing packing)
{
  const bool deflates = packing == Packing::Deflate;
  const ChunkGrid grid = ChunkGrid::suiting(shape.size, deflates ? Source::kGrain : 1, kMaxChunks);
  const std::vector<Piece> parts = disjoint(pieces);
  const std::vector<RankBox> chunks = chunksWithRanks(grid, parts);
  const auto make = [deflates, grid, chunkShape = shape.withSize(grid.side),
                      found = fetch(parts, chunks, ranks)](Index chunk, Stage& stage)
  {
    PaddedBytes bytes = chunkOf(found[chunk], grid[chunk].origin, chunkShape, stage);
    return deflates ? MadeChunk(deflated(bytes)) : MadeChunk(std::move(bytes));
  };
  return plan.dataset({ shape, grid, deflates },
    deflates ? Filter{ H5Z_FILTER_DEFLATE, { kDeflateLevel } } : Filter(),
    indicesWhere(grid.count(), [&](Index chunk) { return chunks[chunk].isHere(); }), make);
}

std::shared_ptr<const Source> readPlain(
  const h5::Dataset& dataset, const Index3& size, const Box& box)
{
  const Packing packing = dataset.layout().filters.empty() ? Packing::None : Packing::Deflate;
  const ChunkedShape chunked = ChunkedShape::of(dataset, size);
  const bool isDeflated = packing == Packing::Deflate;
  if (isDeflated && chunked.shape.components > 1)
  {
    dataset.refuse("is deflated, but has several components");
  }
  if (realProduct(size) * static_cast<double>(chunked.shape.tupleBytes()) >
    static_cast<double>(dataset.fileBytes()) * (isDeflated ? kLargestDeflateRatio : 1))
  {
    dataset.refuse("is larger than the file");
  }
  const auto load = [chunked, packing, chunks = FileChunks::touching(dataset, chunked, box)](
                      const Box& part)
  {
    const Index chunk = chunked.grid.touching(part).front();
    const Shape shape = chunked.shape.withSize(chunked.grid.side);
    const auto bytes =
      std::make_shared<PaddedBytes>(unpacked(chunks, chunk, shape.bytes(), packing));
    return Piece{ std::make_shared<PlainSource>(interleaved(bytes->data(), shape), bytes),
      { {}, shape.size }, chunked.grid[chunk].origin };
  };
  return std::make_shared<ChunkwiseSource<Source>>(
    chunked.shape, chunked.grid, box, chunked.shape.withSize(box.size).bytes(), load);
}

} // namespace vkern::vkh5
