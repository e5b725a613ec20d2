#include "IO/Vkh5/Vkh5Values.h"

#include "IO/ChunkwiseSource.h"
#include "IO/Vkh5/Vkh5Chunks.h"
#include "IO/Vkh5/Vkh5Encodings.h"
#include "core/Error.h"
#include "core/Overlaps.h"

#include <vtk_zlib.h>

#include <cstring>

namespace vkern::vkh5
{
namespace
{

// In the order of ScalarType.
constexpr const char* kTypeNames[] = { "int32", "int64", "float32", "float64", "int8", "int16",
  "uint8", "uint16", "uint32", "uint64" };

// Higher levels are several times slower on a speckled mask, and lower ones cut long runs short.
constexpr unsigned kDeflateLevel = 4;
constexpr double kLargestDeflateRatio = 1032;

PaddedBytes deflated(const PaddedBytes& values)
{
  uLongf count = compressBound(values.count());
  std::vector<std::uint8_t> stream(count);
  if (compress2(stream.data(), &count, values.data(), values.count(), kDeflateLevel) != Z_OK)
  {
    throw std::bad_alloc();
  }
  PaddedBytes bytes(static_cast<Index>(count));
  std::memcpy(bytes.data(), stream.data(), count);
  return bytes;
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

std::shared_ptr<const Source> readPlain(
  const h5::Dataset& dataset, const Index3& size, const Box& box, Packing packing)
{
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

const Encoding* encodingOfFilter(const h5::Dataset& dataset)
{
  const H5Z_filter_t filter = dataset.layout().filters.front();
  for (const Encoding* encoding : kEncodings)
  {
    if (encoding->filter == filter && filter != H5Z_FILTER_NONE)
    {
      return encoding;
    }
  }
  dataset.refuse("has the unknown HDF5 filter " + std::to_string(filter));
}

} // namespace

void writePlain(const h5::Node& parent, const std::string& name, const Source& source, bool isRow,
  const Progress& progress, Packing packing)
{
  const Shape& shape = source.shape();
  const bool deflates = packing == Packing::Deflate;
  const ChunkedShape chunked{ shape,
    ChunkGrid::suiting(shape.size, deflates ? Source::kGrain : 1, kMaxChunks), isRow, deflates };
  h5::Layout layout = chunked.layout();
  if (deflates)
  {
    layout.filters = { H5Z_FILTER_DEFLATE };
    layout.filterValues = { kDeflateLevel };
  }
  const Shape chunkShape = shape.withSize(chunked.grid.side);
  writeChunks(h5::Dataset::create(parent, name, layout), chunked, progress,
    [&](Index chunk, Stage& stage)
    {
      PaddedBytes bytes(chunkShape.bytes());
      const Box inside = chunked.grid[chunk].intersection({ {}, shape.size });
      if (inside.size != chunkShape.size)
      {
        std::memset(bytes.data(), 0, bytes.count());
      }
      source.readInto(
        inside, stage, crop(interleaved(bytes.data(), chunkShape), { {}, inside.size }));
      stage.finish();
      return deflates ? deflated(bytes) : std::move(bytes);
    });
}

const Encoding& encodingOf(const EncodedSource& source)
{
  for (const Encoding* encoding : kEncodings)
  {
    if (encoding->sourceName == source.encoding())
    {
      return *encoding;
    }
  }
  throw InputError("the format cannot hold the encoding '" + std::string(source.encoding()) + "'");
}

const PartWriter* partWriterOf(const Source& source)
{
  const EncodedSource* encoded = asEncoded(&source);
  return encoded ? encodingOf(*encoded).parts : nullptr;
}

const Encoding* encodingOfGroup(const h5::Node& node)
{
  const std::string name = node.isGroup() && node.has("Encoding") ? node.text("Encoding") : "";
  const auto* found = std::find_if(std::begin(kEncodings), std::end(kEncodings),
    [&](const Encoding* encoding) { return encoding->groupName && encoding->groupName == name; });
  return found == std::end(kEncodings) ? nullptr : *found;
}

h5::Node writeValues(const h5::Node& parent, const std::string& name, const Source& source,
  bool isRow, const Progress& progress, Packing packing)
{
  if (const EncodedSource* encoded = asEncoded(&source))
  {
    encodingOf(*encoded).write(parent, name, *encoded, isRow, progress);
  }
  else if (const auto* joined = dynamic_cast<const JoinedSource*>(&source);
    joined && hasEncodedPart(source))
  {
    for (const Piece& piece : joined->pieces())
    {
      writePiece(parent.addGroup(name), piece, isRow, progress, packing);
    }
  }
  else
  {
    writePlain(parent, name, source, isRow, progress, packing);
  }
  return parent.child(name);
}

std::shared_ptr<const Source> readValues(const h5::Node& node, const Index3& size, const Box& box)
{
  if (!node.isGroup())
  {
    const h5::Dataset dataset(node);
    const std::vector<H5Z_filter_t>& filters = dataset.layout().filters;
    if (filters.empty() || filters == std::vector{ H5Z_FILTER_DEFLATE })
    {
      return readPlain(dataset, size, box, filters.empty() ? Packing::None : Packing::Deflate);
    }
  }
  if (node.isGroup() && node.text("Encoding") == "Pieces")
  {
    return readPieces(node, size, box);
  }
  const Encoding* encoding =
    node.isGroup() ? encodingOfGroup(node) : encodingOfFilter(h5::Dataset(node));
  if (!encoding)
  {
    node.refuse("has the unknown encoding '" + node.text("Encoding") + "'");
  }
  return encoding->read(node, size, box);
}

Buffer expanded(const Source& source, const Progress& progress)
{
  Buffer values = allocate(source.shape().bytes());
  source.expand(
    { {}, source.shape().size }, interleaved(values.get(), source.shape()), Backend::Cpu, progress);
  return values;
}

Buffer readRow(const h5::Node& node, ScalarType type, Index count)
{
  const Index3 size{ count, 1, 1 };
  const auto row = node.isGroup() ? nullptr : readValues(node, size, { {}, size });
  if (!row || hasEncodedPart(*row) || row->shape().type != type || row->shape().components != 1)
  {
    node.refuse("has the wrong type");
  }
  return expanded(*row);
}

void setType(const h5::Node& node, ScalarType type)
{
  node.setText("ValueType", kTypeNames[static_cast<int>(type)]);
}

ScalarType typeOf(const h5::Node& node)
{
  const auto* found =
    std::find(std::begin(kTypeNames), std::end(kTypeNames), node.text("ValueType"));
  if (found == std::end(kTypeNames))
  {
    node.refuse("has an unknown type");
  }
  return static_cast<ScalarType>(found - kTypeNames);
}

} // namespace vkern::vkh5
