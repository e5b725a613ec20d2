#include "zfp/CompressedArray.h"

#include <algorithm>
#include <atomic>

namespace vkern::zfp
{
namespace
{

static_assert(Source::kGrain % kBlockSide == 0);

// For Auto, by the number of dimensions. Measured on a Xeon core with AVX-512, float32 at rate 8.
constexpr double kCompressedBytesPerCoreSecond[] = { 0.2e9, 0.35e9, 0.65e9 };
constexpr double kDecodedBytesPerCoreSecond[] = { 0.4e9, 0.55e9, 1e9 };

int dimsOf(const Index3& size)
{
  const auto isLong = [](Index length) { return length > 1; };
  return std::max(1, static_cast<int>(std::count_if(size.begin(), size.end(), isLong)));
}

Compression compressOn(Backend backend, const Source& source, double rate, const Progress& progress)
{
  const Shape& shape = source.shape();
  const auto array = std::make_shared<CompressedArray>(shape, rate);
  const Tiling tiles = tilesFor(backend, shape, Source::kGrain, TileWork::Heavy);
  const bool measures = isFloating(shape.type);
  std::vector<Comparison> comparisons(measures ? tiles.count() : 0);
  forEachTile(backend, tiles.count(), progress,
    [&](Index tile, Stage& stage)
    {
      const Components values = source.read(tiles[tile], stage);
      if (measures)
      {
        const Components decoded = stage.scratch(shapeOf(values));
        array->write(tiles[tile], values, stage, &decoded);
        compare(values, decoded, stage, comparisons[tile]);
      }
      else
      {
        array->write(tiles[tile], values, stage, nullptr);
      }
    });

  const Comparison comparison = combined(comparisons);
  return { comparison.isOriginalFinite() ? array : nullptr, comparison, backend };
}

} // namespace

Compression compress(const Source& source, double rate, Backend backend, const Progress& progress)
{
  const Shape& shape = source.shape();
  Compression result;
  runOn(backend, { shape.bytes(), kCompressedBytesPerCoreSecond[dimsOf(shape.size) - 1] },
    [&](Backend chosen) { result = compressOn(chosen, source, rate, progress); });
  return result;
}

CompressedArray::CompressedArray(const Shape& shape, double rate)
  : Source(shape)
  , parameters_(Parameters::fixedRate(rate, shape.type, dimsOf(shape.size)))
{
  for (int component = 0; component < shape.components; ++component)
  {
    streams_.emplace_back(parameters_.streamBits(shape.size));
  }
}

Index CompressedArray::storedBytes() const
{
  return shape().components * streams_.front().bytes();
}

double CompressedArray::bytesPerCoreSecond() const
{
  return kDecodedBytesPerCoreSecond[parameters_.dims - 1];
}

Components CompressedArray::read(const Box& tile, Stage& stage) const
{
  Components values = stage.scratch(shape().withSize(tile.size));
  decodeTile(tile, stage, values);
  return values;
}

void CompressedArray::readInto(const Box& tile, Stage& stage, const Components& destination) const
{
  decodeTile(tile, stage, stage.output(destination));
}

void CompressedArray::write(
  const Box& tile, const Components& values, Stage& stage, const Components* decoded)
{
  const Index words = parameters_.streamWords(tile.size);
  const auto keep = [this, tile, words](void* host)
  {
    const auto* piece = static_cast<const StreamWord*>(host);
    for (BitStream& stream : streams_)
    {
      stream.write(firstBitOf(tile), piece, parameters_.streamBits(tile.size));
      piece += words;
    }
  };
  auto* piece = static_cast<StreamWord*>(
    stage.output(shape().components * words * Index{ sizeof(StreamWord) }, keep));
  for (int component = 0; component < shape().components; ++component, piece += words)
  {
    encode(withoutUnitAxes(values[component]), parameters_, piece, stage.stream());
    if (decoded)
    {
      decode(piece, 0, parameters_, withoutUnitAxes((*decoded)[component]), stage.stream());
    }
  }
}

void CompressedArray::decodeTile(const Box& tile, Stage& stage, const Components& destination) const
{
  const Index firstWord = firstBitOf(tile) / kStreamWordBits;
  const Index shift = firstBitOf(tile) % kStreamWordBits;
  const Index words = ceilDiv(shift + parameters_.streamBits(tile.size), kStreamWordBits);
  for (int component = 0; component < shape().components; ++component)
  {
    const void* piece =
      stage.input(streams_[component].words() + firstWord, words * Index{ sizeof(StreamWord) });
    decode(static_cast<const StreamWord*>(piece), shift, parameters_,
      withoutUnitAxes(destination[component]), stage.stream());
  }
}

View CompressedArray::withoutUnitAxes(const View& view) const
{
  View squeezed = view;
  squeezed.size = { 1, 1, 1 };
  squeezed.stride = {};
  for (int axis = 0, kept = 0; axis < 3; ++axis)
  {
    if (shape().size[axis] > 1)
    {
      squeezed.size[kept] = view.size[axis];
      squeezed.stride[kept++] = view.stride[axis];
    }
  }
  return squeezed;
}

Index CompressedArray::firstBitOf(const Box& tile) const
{
  return flatten(blocksOf(tile.origin), blocksOf(shape().size)) * parameters_.blockBits;
}

} // namespace vkern::zfp
