#include "IO/Vkh5/Vkh5Values.h"

#include "IO/ChunkwiseSource.h"
#include "IO/Vkh5/Vkh5Chunks.h"
#include "IO/Vkh5/Vkh5Encodings.h"
#include "core/Error.h"
#include "core/Overlaps.h"

#include <cstring>

namespace vkern::vkh5
{
namespace
{

// In the order of ScalarType.
constexpr const char* kTypeNames[] = { "int32", "int64", "float32", "float64", "int8", "int16",
  "uint8", "uint16", "uint32", "uint64" };

std::shared_ptr<const Source> readPlain(
  const h5::Dataset& dataset, const Index3& size, const Box& box)
{
  const ChunkedShape chunked = ChunkedShape::of(dataset, size);
  if (realProduct(size) * static_cast<double>(chunked.shape.tupleBytes()) >
    static_cast<double>(dataset.fileBytes()))
  {
    dataset.refuse("is larger than the file");
  }
  const auto load = [chunked, chunks = FileChunks::touching(dataset, chunked, box)](const Box& part)
  {
    const Index chunk = chunked.grid.touching(part).front();
    const Shape shape = chunked.shape.withSize(chunked.grid.side);
    if (chunks.bytesOf(chunk) != shape.bytes())
    {
      chunks.refuse("a chunk has the wrong size");
    }
    const auto bytes = std::make_shared<PaddedBytes>(chunks.read(chunk));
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
  const Progress& progress)
{
  const Shape& shape = source.shape();
  const ChunkedShape chunked{ shape, ChunkGrid::suiting(shape.size, 1, kMaxChunks), isRow, false };
  const Shape chunkShape = shape.withSize(chunked.grid.side);
  writeChunks(h5::Dataset::create(parent, name, chunked.layout()), chunked, progress,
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
      return bytes;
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
  bool isRow, const Progress& progress)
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
      writePiece(parent.addGroup(name), piece, isRow, progress);
    }
  }
  else
  {
    writePlain(parent, name, source, isRow, progress);
  }
  return parent.child(name);
}

std::shared_ptr<const Source> readValues(const h5::Node& node, const Index3& size, const Box& box)
{
  if (!node.isGroup() && h5::Dataset(node).layout().filters.empty())
  {
    return readPlain(h5::Dataset(node), size, box);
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
