// Arrays of the pyramid codec in a .vkh5 file.
#include "IO/Vkh5/Vkh5Chunks.h"
#include "IO/Vkh5/Vkh5Encodings.h"
#include "core/Crc32.h"
#include "core/Error.h"
#include "pyramid/PyramidArray.h"
#include "pyramid/format/StoredChunk.h"

#include <cstring>
#include <map>

namespace vkern::vkh5
{
namespace
{

using pyramid::Bytes;
using pyramid::PyramidArray;
using pyramid::StoredChunk;

constexpr H5Z_filter_t kFilter = 54859; // in HDF5's range for private use, and not registered
constexpr const char* kFilterName = "VolumeKernels pyramid: see docs/vkh5.md in VolumeKernels";
constexpr const char* kCodingChecksum = "CodingChecksum";

/// An array lists all its chunks in memory, also those that a small file lacks.
constexpr Index kMaxAbsentChunks = Index{ 1 } << 24;

/// Above this many chunks, an index with a place for each would outweigh a small part of the array.
constexpr Index kMaxChunksInFullIndex = 256;

ChunkedShape chunkedShapeOf(const Shape& shape, bool isRow)
{
  return { shape, PyramidArray::chunksOf(shape.size), isRow, true };
}

/// A filter learns from these how to lay out the values of a chunk, and how many there are.
std::vector<unsigned> filterValuesOf(const ChunkedShape& chunked)
{
  const Index3& side = chunked.grid.side;
  return { pyramid::kStoredChunkVersion, static_cast<unsigned>(chunked.shape.type),
    static_cast<unsigned>(side[0]), static_cast<unsigned>(side[1]),
    static_cast<unsigned>(side[2]) };
}

pyramid::ChunkHeader headerOf(const PyramidArray& array, Index number)
{
  const Shape& shape = array.shape();
  const Box box = array.chunks()[number / shape.components].intersection({ {}, shape.size });
  pyramid::ChunkHeader header{ { dimsOf(shape.size) }, { 1, 1, 1 },
    array.coding(static_cast<int>(number % shape.components)) };
  for (int axis = 0, next = 0; axis < 3; ++axis)
  {
    if (shape.size[axis] > 1)
    {
      header.size[next++] = static_cast<int>(box.size[axis]);
    }
  }
  return header;
}

/// Takes the number of a chunk in the dataset, where the components count fastest.
bool hasChunk(const PyramidArray& array, Index number)
{
  const int components = array.shape().components;
  return array.store().storedBytesOf(static_cast<int>(number % components), number / components) >
    0;
}

Bytes storedChunkOf(const PyramidArray& array, Index number)
{
  const int components = array.shape().components;
  const pyramid::ChunkBytes coded =
    array.store().read(static_cast<int>(number % components), number / components, 0);
  return storedChunkOf(headerOf(array, number), coded.data, coded.count);
}

std::uint32_t codingChecksumOf(const PyramidArray& array)
{
  const Bytes codings = flattened(generated(array.shape().components,
    [&](int component) { return storedCodingOf(array.coding(component)); }));
  return crc32Of(codings.data(), static_cast<Index>(codings.size()));
}

void addPart(const h5::Node& parent, const std::string& name, const EncodedSource& source,
  const Box& box, Extent extent, bool isRow, const Progress& progress)
{
  const auto& array = dynamic_cast<const PyramidArray&>(source);
  const ChunkedShape chunked = chunkedShapeOf(array.shape(), isRow);
  std::vector<Index> numbers = chunked.touching(box);
  h5::Layout layout = chunked.layout();
  layout.filters = { kFilter };
  layout.filterValues = filterValuesOf(chunked);
  layout.ownFilterName = kFilterName;
  layout.hasFewChunks = extent == Extent::Parts && chunked.chunkCount() > kMaxChunksInFullIndex;
  const bool isNew = !parent.hasChild(name);
  const h5::Dataset dataset =
    isNew ? h5::Dataset::create(parent, name, layout) : h5::Dataset(parent.child(name));
  dataset.setOne(kCodingChecksum, codingChecksumOf(array));
  eraseIf(
    numbers, [&](Index number) { return !isNew && dataset.hasChunk(chunked.cornerOf(number)); });
  writeBareChunks(dataset, chunked, numbers, progress,
    [&](Index number, Stage& /*stage*/)
    {
      const Bytes stored = storedChunkOf(array, number);
      PaddedBytes bytes(static_cast<Index>(stored.size()));
      std::memcpy(bytes.data(), stored.data(), stored.size());
      return bytes;
    });
}

void writePyramid(const h5::Node& parent, const std::string& name, const EncodedSource& source,
  bool isRow, const Progress& progress)
{
  addPart(parent, name, source, { {}, source.shape().size }, Extent::Whole, isRow, progress);
}

bool agreesWith(const h5::Dataset& dataset, const EncodedSource& source)
{
  const auto& array = dynamic_cast<const PyramidArray&>(source);
  const h5::Layout& found = dataset.layout();
  const ChunkedShape chunked = chunkedShapeOf(array.shape(), found.dims.size() < 3);
  if (found.filters != std::vector{ kFilter } || found.dims != chunked.layout().dims ||
    found.filterValues != filterValuesOf(chunked) ||
    dataset.getOne<std::uint32_t>(kCodingChecksum) != codingChecksumOf(array))
  {
    return false;
  }
  for (Index number = 0; number < chunked.chunkCount(); ++number)
  {
    if (hasChunk(array, number) && dataset.hasChunk(chunked.cornerOf(number)))
    {
      Bytes stored(dataset.chunkBytes(chunked.cornerOf(number)));
      dataset.readChunk(chunked.cornerOf(number), stored.data());
      if (stored != storedChunkOf(array, number))
      {
        return false;
      }
    }
  }
  return true;
}

pyramid::MemoryChunks& storeOf(const PyramidArray& array)
{
  return dynamic_cast<pyramid::MemoryChunks&>(const_cast<pyramid::ChunkStore&>(array.store()));
}

/// Holds the arrays of an open file by their datasets' paths, so that all parts of one share it.
struct OpenArrays
{
  OpenArrays() = default;
  OpenArrays(const OpenArrays&) = delete;
  OpenArrays& operator=(const OpenArrays&) = delete;
  ~OpenArrays()
  {
    for (const auto& [path, array] : byPath)
    {
      storeOf(*array).finish();
    }
  }

  std::map<std::string, std::shared_ptr<PyramidArray>> byPath;
};

/// Calls `take` from several threads with the number and the contents of each chunk.
void readStoredChunks(const h5::Dataset& dataset, const ChunkedShape& chunked,
  const std::vector<Index>& numbers, const Progress& progress,
  const std::function<void(Index number, const StoredChunk& chunk)>& take)
{
  const std::string path = dataset.path();
  readBareChunks(dataset, chunked, numbers, progress,
    [&](Index place, const PaddedBytes& bytes)
    {
      try
      {
        take(numbers[place], StoredChunk::parse(bytes.data(), bytes.count()));
      }
      catch (const InputError& error)
      {
        throw InputError("'" + path + "' is damaged: " + error.what());
      }
    });
}

/// Returns an array without chunks, which has the codings of the chunks at `position`.
std::shared_ptr<PyramidArray> newArrayFor(
  const h5::Dataset& dataset, const ChunkedShape& chunked, const Index3& position)
{
  const Shape& shape = chunked.shape;
  if (shape.components > dataset.fileBytes() / pyramid::kSmallestChunkBytes)
  {
    dataset.refuse("is larger than the file");
  }
  std::vector<pyramid::Coding> codings(shape.components);
  readStoredChunks(dataset, chunked, chunked.touching({ position, { 1, 1, 1 } }), {},
    [&](Index number, const StoredChunk& chunk)
    { codings[number % shape.components] = chunk.header.coding; });
  if (!allOf(codings, [&](const pyramid::Coding& coding) { return coding.type == shape.type; }))
  {
    dataset.refuse("has chunks of another type");
  }
  return std::make_shared<PyramidArray>(
    shape, std::move(codings), std::make_shared<pyramid::MemoryChunks>(shape, chunked.grid));
}

std::shared_ptr<const Source> readPyramid(
  const h5::Node& node, const Index3& size, const Box& box, const Progress& progress)
{
  const h5::Dataset dataset(node);
  const ChunkedShape chunked =
    ChunkedShape::of(dataset, size, kMaxAbsentChunks + dataset.fileBytes());
  if (chunked.grid.side != PyramidArray::chunksOf(size).side ||
    dataset.layout().filters.size() != 1 ||
    dataset.layout().filterValues != filterValuesOf(chunked))
  {
    dataset.refuse("does not have the chunks of its filter");
  }
  auto& arrays = node.ofFile<OpenArrays>().byPath;
  if (arrays.count(node.path()) == 0)
  {
    arrays.emplace(node.path(), newArrayFor(dataset, chunked, box.origin));
  }
  const std::shared_ptr<PyramidArray> array = arrays.at(node.path());
  const int components = array->shape().components;
  const auto isMissing = [&](Index number) { return !hasChunk(*array, number); };
  readStoredChunks(dataset, chunked, filtered(chunked.touching(box), isMissing), progress,
    [&](Index number, const StoredChunk& chunk)
    {
      const pyramid::ChunkHeader expected = headerOf(*array, number);
      if (chunk.header.geometry.dims != expected.geometry.dims ||
        chunk.header.size != expected.size ||
        storedCodingOf(chunk.header.coding) != storedCodingOf(expected.coding))
      {
        throw InputError("a compressed chunk has another size or coding than its array");
      }
      storeOf(*array).add(static_cast<int>(number % components), number / components,
        chunk.coded.data(), static_cast<Index>(chunk.coded.size()));
    });
  return partOf(array, {}, box);
}

constexpr PartWriter kPartWriter{ addPart, agreesWith };

} // namespace

const Encoding kPyramidEncoding{ PyramidArray::kEncoding, nullptr, kFilter, writePyramid,
  readPyramid, nullptr, nullptr, &kPartWriter };

} // namespace vkern::vkh5
