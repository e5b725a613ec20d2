#include "IO/Vkh5/Vkh5Zfp.h"

#include "IO/Vkh5/Vkh5Encodings.h"
#include "IO/Vkh5/ZfpFilterValues.h"
#include "IO/Zfp/FileZfpArray.h"
#include "zfp/stream/Chunks.h"

namespace vkern::vkh5
{
namespace
{

bool isZfp(const h5::Layout& layout)
{
  return layout.filters.front() == hdf5::kZfpFilter ||
    hasOwnFilter(layout, hdf5::Codec::PatchedZfp);
}

/// Reads the blocks in `box`.
std::shared_ptr<const zfp::CompressedArray> readBlocks(const ZfpChunks& stored, const Box& box)
{
  const auto& [shape, grid, splitsComponents, axes] = stored.chunked;
  const std::vector<Index> numbers = stored.chunked.touching(box);
  std::vector<zfp::PatchedChunk> chunks(numbers.size());
  forEachTile(Backend::Cpu, static_cast<Index>(numbers.size()), {},
    [&](Index place, Stage& /*stage*/) { chunks[place] = stored.read(numbers[place]); });
  const int components = shape.components;
  for (std::size_t place = 0; place < chunks.size(); ++place)
  {
    if (chunks[place].format.type != chunks.front().format.type ||
      chunks[place].header() != chunks[place % components].header())
    {
      throw InputError("the chunks of a compressed array do not have the same coding");
    }
  }
  return zfp::joinChunks(shape.withSize(box.size), chunks.front().format.type,
    generated(components, [&](int component) { return chunks[component].coding(); }), grid, box,
    [&](int component, Index chunk) -> const zfp::CodedBlocks&
    {
      const Index number = chunk * components + component;
      return chunks[std::lower_bound(numbers.begin(), numbers.end(), number) - numbers.begin()]
        .blocks;
    });
}

std::shared_ptr<const Source> readZfp(const h5::Node& node, const Index3& size, const Box& box)
{
  const Box joinable = joinableAround(box, size);
  const auto stored =
    std::make_shared<ZfpChunks>(isDataset(node) ? zfpChunksOf(datasetOf(node), size, joinable)
                                                : zfpChunksInGroup(node, size, joinable));
  return partOf(
    std::make_shared<FileZfpArray>(stored->chunked.shape, stored->chunked.grid, joinable,
      stored->bytes, [stored](const Box& part) { return readBlocks(*stored, part); }),
    joinable.origin, box);
}

Object writeZfp(const std::shared_ptr<const Source>& source, Plan& plan)
{
  // H5Z-ZFP has no way to say that a stream counts an axis of length one, as some .zfp files do.
  std::optional<Object> dataset = writeJoinedZfp({ { source } }, source->shape().size, {}, plan);
  return dataset ? std::move(*dataset) : writePlain({ { source } }, source->shape(), {}, plan);
}

} // namespace

ZfpChunks zfpChunksOf(const h5::Dataset& dataset, const Index3& size, const Box& box)
{
  const bool isPatched = hasOwnFilter(dataset.layout(), hdf5::Codec::PatchedZfp);
  const ChunkedShape chunked =
    ChunkedShape::of(dataset, size, isPatched ? dataset.fileBytes() : kMaxChunks);
  const Index3& side = chunked.grid.side;
  FileChunks chunks = isPatched ? FileChunks(dataset, chunked.chunkCount())
                                : FileChunks::touching(dataset, chunked, box);
  chunks.locate(dataset, chunked, box);

  // A block takes at least one bit, and nothing else limits the size of the array.
  const auto isShort = [&](Index number)
  { return 8 * chunks.bytesOf(number) < product(zfp::blocksOf(side)); };
  if (anyOf(chunked.touching(box), isShort))
  {
    dataset.refuse("has a chunk that is too short");
  }
  const auto fits = [type = chunked.shape.type, size, side](const zfp::PatchedChunk& chunk)
  {
    return chunk.type == type && chunk.format.dims == dimsOf(size) &&
      chunk.format.size == withoutUnitAxes(side, size, 1);
  };
  zfp::PatchedChunk bare{ chunked.shape.type, {} };
  if (!isPatched)
  {
    bare.format = h5::chunkFormatOf(dataset, side);
  }
  if (!isPatched && !fits(bare))
  {
    dataset.refuse("has streams of the wrong dimension");
  }
  const auto parse = [isPatched, bare, fits](const PaddedBytes& bytes)
  {
    zfp::PatchedChunk chunk = isPatched ? zfp::PatchedChunk::parse(bytes)
                                        : zfp::PatchedChunk{ bare.type, bare.format, {},
                                            { zfp::parseBlocks(bytes, bare.format), {} } };
    if (!fits(chunk))
    {
      throw InputError("a compressed chunk has another size or type than its dataset");
    }
    return chunk;
  };
  return { chunked, chunks.bytes(),
    [chunks, parse](Index number) { return chunks.parse(number, parse); } };
}

const Encoding kZfpEncoding{ zfp::CompressedArray::kEncoding, "PatchedZFP", isZfp, writeZfp,
  readZfp, guaranteedFillsIn, nullptr, writeJoinedZfp };

} // namespace vkern::vkh5
