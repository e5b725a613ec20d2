// Arrays of the pyramid codec in a .vkh5 file.
#include "IO/Vkh5/Vkh5Encodings.h"
#include "IO/Vkh5/Vkh5PyramidChunks.h"
#include "core/Crc32.h"
#include "pyramid/PyramidArray.h"

#include <map>
#include <set>

namespace vkern::vkh5
{
namespace
{

using pyramid::PyramidArray;

/// An array lists all its chunks in memory, also those that a small file lacks.
constexpr Index kMaxAbsentChunks = Index{ 1 } << 24;

Filter filterOf(const ChunkedShape& chunked)
{
  return Filter::own(hdf5::Codec::Pyramid, chunked);
}

bool isPyramid(const h5::Layout& layout)
{
  return hasOwnFilter(layout, hdf5::Codec::Pyramid);
}

/// Takes the number of a chunk in the dataset, where the components count fastest.
pyramid::ChunkBytes codedChunkOf(const PyramidArray& array, Index number)
{
  const int components = array.shape().components;
  return array.store().read(static_cast<int>(number % components), number / components, 0);
}

std::uint32_t codingChecksumOf(const Source& source)
{
  const auto& array = dynamic_cast<const PyramidArray&>(source);
  const Bytes codings = flattened(generated(array.shape().components,
    [&](int component) { return storedCodingOf(array.coding(component)); }));
  return crc32Of(codings.data(), static_cast<Index>(codings.size()));
}

Object writeParts(
  const std::shared_ptr<const Source>& source, const std::vector<Box>& boxes, Plan& plan)
{
  const auto array = std::dynamic_pointer_cast<const PyramidArray>(source);
  const Shape& shape = array->shape();
  const ChunkedShape chunked{ shape, PyramidArray::chunksOf(shape.size), true };
  const auto all = flatMapped(boxes, [&](const Box& box) { return chunked.touching(box); });
  const std::set<Index> touched(all.begin(), all.end());
  const std::vector<Index> numbers(touched.begin(), touched.end());

  // A row is no volume, and has no use for the ranges of its bricks.
  const auto ranges = generated(dimsOf(shape.size) > 1 ? shape.components : 0,
    [&](int component) { return array->storedRanges(component); });
  Object dataset = plan.dataset(chunked, filterOf(chunked), numbers,
    [array, ranges](Index number, Stage& /*stage*/)
    {
      const Index chunk = number / array->shape().components;
      const auto component = static_cast<int>(number % array->shape().components);
      const pyramid::Coding& coding = array->coding(component);
      const pyramid::ChunkBytes coded = codedChunkOf(*array, number);
      MadeChunk made(
        storedChunkOf(headerOf(array->chunks(), chunk, coding), coded.data, coded.count));
      if (!ranges.empty())
      {
        made.ranges = pyramid::RangeRecord::of(ranges[component]->of(chunk), coding, made.count);
      }
      return made;
    });

  // Other ranks may have some of these chunks too, or of another array like this one.
  dataset.codingChecksum = codingChecksumOf(*array);
  std::vector<std::uint32_t>& checksums = dataset.shares.front().checksums;
  checksums.resize(plan.hasOtherRanks() ? numbers.size() : 0);
  forEachTile(Backend::Cpu, static_cast<Index>(checksums.size()), {},
    [&](Index place, Stage& /*stage*/)
    {
      const pyramid::ChunkBytes coded = codedChunkOf(*array, numbers[place]);
      checksums[place] = crc32Of(coded.data, coded.count);
    });
  return dataset;
}

Object writePyramid(const std::shared_ptr<const Source>& source, Plan& plan)
{
  return writeParts(source, { { {}, source->shape().size } }, plan);
}

/// The pieces must be parts of one array of the whole size.
std::optional<Object> writeJoined(
  const std::vector<Piece>& pieces, const Index3& size, const Ranks& ranks, Plan& plan)
{
  const std::vector<Piece> own =
    filtered(pieces, [](const Piece& piece) { return piece.values->rank() == kHere; });
  const auto isApart = [&](const Piece& piece)
  {
    return piece.values != own.front().values || piece.origin != Index3{} ||
      piece.values->shape().size != size;
  };
  const auto codings = ranks.allGatherV(
    mapped(own, [](const Piece& piece) { return codingChecksumOf(*piece.values); }));
  if (ranks.any(anyOf(own, isApart)) || std::set(codings.begin(), codings.end()).size() > 1)
  {
    return std::nullopt;
  }
  return own.empty() ? Object() : writeParts(own.front().values, mapped(own, &Piece::box), plan);
}

/// All parts of a dataset in an open file share one array.
struct OpenArray
{
  std::shared_ptr<PyramidChunks> chunks;
  std::shared_ptr<const PyramidArray> array;
};

std::shared_ptr<const Source> readPyramid(const h5::Node& node, const Index3& size, const Box& box)
{
  const h5::Dataset dataset = datasetOf(node);
  const ChunkedShape chunked =
    ChunkedShape::of(dataset, size, kMaxAbsentChunks + dataset.fileBytes());
  if (chunked.grid.side != PyramidArray::chunksOf(size).side ||
    dataset.layout().filterValues != filterOf(chunked).values)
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

} // namespace

const Encoding kPyramidEncoding{ PyramidArray::kEncoding, nullptr, isPyramid, writePyramid,
  readPyramid, nullptr, nullptr, writeJoined, writeParts };

} // namespace vkern::vkh5
