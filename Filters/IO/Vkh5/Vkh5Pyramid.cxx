// Arrays of the pyramid codec in a .vkh5 file.
#include "IO/Vkh5/Vkh5Encodings.h"
#include "IO/Vkh5/Vkh5PyramidChunks.h"
#include "IO/Vkh5/Vkh5Ranges.h"
#include "core/Crc32.h"
#include "pyramid/PyramidArray.h"

#include <cstring>
#include <map>

namespace vkern::vkh5
{
namespace
{

using pyramid::PyramidArray;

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
  const auto component = static_cast<int>(number % components);
  const pyramid::ChunkBytes coded = array.store().read(component, number / components, 0);
  return storedChunkOf(headerOf(array.chunks(), number / components, array.coding(component)),
    coded.data, coded.count);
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

  // A row is no volume, and has no use for the ranges of its bricks.
  const int components = array.shape().components;
  const auto ranges =
    generated(isRow ? 0 : components, [&](int component) { return array.storedRanges(component); });
  RangeRecords& records = RangeRecords::of(dataset);
  std::mutex mutex;
  writeBareChunks(dataset, chunked, numbers, progress,
    [&](Index number, Stage& /*stage*/)
    {
      const Bytes stored = storedChunkOf(array, number);
      if (const auto component = static_cast<int>(number % components); !isRow)
      {
        auto record = pyramid::RangeRecord::of(ranges[component]->of(number / components),
          array.coding(component), static_cast<Index>(stored.size()));
        const std::scoped_lock lock(mutex);
        records.chunkBytes += record.bytes.empty() ? 0 : static_cast<Index>(stored.size());
        records.byNumber[number] = std::move(record);
      }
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

/// All parts of a dataset in an open file share one array.
struct OpenArray
{
  std::shared_ptr<PyramidChunks> chunks;
  std::shared_ptr<const PyramidArray> array;
};

std::shared_ptr<const Source> readPyramid(const h5::Node& node, const Index3& size, const Box& box)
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
  if (chunked.shape.components > dataset.fileBytes() / pyramid::kSmallestChunkBytes)
  {
    dataset.refuse("is larger than the file");
  }
  auto& [chunks, array] = node.ofFile<std::map<std::string, OpenArray>>()[node.path()];
  if (!array)
  {
    chunks = std::make_shared<PyramidChunks>(dataset, chunked, box.origin);
    array = std::make_shared<PyramidArray>(chunked.shape, chunks->codings(), chunks);
  }
  chunks->locate(dataset, box);
  return partOf(array, {}, box);
}

constexpr PartWriter kPartWriter{ addPart, agreesWith };

} // namespace

const Encoding kPyramidEncoding{ PyramidArray::kEncoding, nullptr, kFilter, writePyramid,
  readPyramid, nullptr, nullptr, &kPartWriter };

} // namespace vkern::vkh5
