#include "zfp/storage/CompressedArray.h"

#include "source/Conversion.h"

#include <algorithm>

namespace vkern::zfp
{
namespace
{

static_assert(Source::kGrain == kBlockSide);

// For Auto, by the number of dimensions. Measured on a Xeon core with AVX-512, float32 at rate 8.
constexpr double kDecodedBytesPerCoreSecond[] = { 0.4e9, 0.55e9, 1e9 };

// A segment and its decoded copy stay in a core's L2 cache. The GPU takes several at once, because
// each tile costs the driver about ten calls.
constexpr Index kSegmentBytes = 256 << 10;
constexpr Index kSmallestGpuTileBytes = 1 << 20;
constexpr Index kLargestGpuTileBytes = 4 << 20;
constexpr Index kLargeArrayBytes = 64 << 20;

// Pinned memory is slow to get, so a stream stays in it only if the pool can keep that much.
constexpr Index kMaxPinnedBytes = 256 << 20;

/// The blocks of a box of whole ones, in stream order.
std::vector<Run> runsOf(const Box& box, const Index3& size)
{
  const Index3 first = blocksOf(box.origin);
  const Index3 count = blocksOf(box.size);
  std::vector<Run> runs;
  for (Index row = 0; row < count[1] * count[2]; ++row)
  {
    const Index start =
      flatten({ first[0], first[1] + row % count[1], first[2] + row / count[1] }, blocksOf(size));
    if (runs.empty() || runs.back().first + runs.back().count != start)
    {
      runs.push_back({ start, 0 });
    }
    runs.back().count += count[0];
  }
  return runs;
}

} // namespace

View asCoded(const View& view, const Index3& size, int dims)
{
  return dims == dimsOf(size) ? withoutUnitAxes(view, size) : view;
}

CompressedArray::CompressedArray(
  const Shape& shape, ScalarType codedType, std::vector<Coding> codings)
  : EncodedSource(shape)
  , codedType_(codedType)
  , arena_(shape.bytes() >= kLargeArrayBytes)
{
  const std::vector<Index> firstBlocks = offsetsOf(tilesFor(Backend::Cpu),
    [](const Tile& segment) { return product(blocksOf(segment.box.size)); });
  for (Coding& coding : codings)
  {
    const int blockBits = coding.parameters.blockBits;
    parts_.push_back({ std::move(coding), { firstBlocks, 1, blockBits }, { firstBlocks, 8, 0 } });
  }
}

std::vector<CompressedArray::Tile> CompressedArray::tilesFor(Backend backend) const
{
  const Shape coded = codedShape(shape().size);
  const Index bytes = std::clamp(coded.bytes() / 32, kSmallestGpuTileBytes, kLargestGpuTileBytes);
  const Tiling large(coded.size, kBlockSide, bytes / coded.tupleBytes());
  std::vector<Tile> tiles;
  for (Index tile = 0, first = 0; tile < large.count(); ++tile)
  {
    const Tiling segments(large[tile].size, kBlockSide, kSegmentBytes / coded.tupleBytes());
    if (backend == Backend::Gpu)
    {
      tiles.push_back({ large[tile], { first, segments.count() } });
    }
    for (Index segment = 0; backend != Backend::Gpu && segment < segments.count(); ++segment)
    {
      tiles.push_back({ segments[segment].movedBy(large[tile].origin), { first + segment, 1 } });
    }
    first += segments.count();
  }
  return tiles;
}

std::vector<CompressedArray::Tile> CompressedArray::tilesOnDevice(Index bytes) const
{
  const Index streamBytes =
    product(blocksOf(shape().size)) * coding(0).parameters.blockBits / 8 * shape().components;
  if (streamBytes == 0 || streamBytes > kMaxPinnedBytes)
  {
    return tilesFor(Backend::Gpu);
  }
  std::vector<Tile> tiles = joined(tilesFor(Backend::Gpu), bytes / codedShape({}).tupleBytes());
  for (Tile& tile : tiles)
  {
    tile.keepsDownload = true;
  }
  return tiles;
}

std::vector<CompressedArray::Tile> CompressedArray::joined(
  const std::vector<Tile>& small, Index mostTuples)
{
  std::vector<Tile> tiles;
  for (const Tile& next : small)
  {
    const Box both = tiles.empty() ? Box() : tiles.back().box.boundingUnion(next.box);
    if (tiles.empty() || product(both.size) > mostTuples ||
      next.segments.first != tiles.back().segments.first + tiles.back().segments.count ||
      product(both.size) != product(tiles.back().box.size) + product(next.box.size))
    {
      tiles.push_back(next);
      continue;
    }
    tiles.back().box = both;
    tiles.back().segments.count += next.segments.count;
  }
  return tiles;
}

Components CompressedArray::write(
  const Tile& tile, const Components& values, const Components& exact, Stage& stage)
{
  Components decoded = stage.scratch(shapeOf(values));
  for (std::size_t component = 0; component < parts_.size(); ++component)
  {
    auto& [coding, stream, patches] = parts_[component];
    const bool hasExact = !exact.empty();
    const View view = squeezed((hasExact && !coding.guarantee ? exact : values)[component]);
    const Capacity capacity(view, coding.parameters);
    const Records records =
      stream.write(tile.segments, capacity.streamBytes, stage, arena_, tile.keepsDownload);
    const Verification verification{ coding.guarantee
        ? patches.write(tile.segments, capacity.patchBytes, stage, arena_)
        : Records{},
      hasExact ? squeezed(exact[component]) : View{}, squeezed(decoded[component]) };
    encode(
      view, coding, records, verification, stage.scratch(capacity.workspaceBytes), stage.stream());
    if (!coding.guarantee && isFloating(codedType_))
    {
      decode(records, {}, coding, verification.decoded, stage.stream());
    }
  }
  return isFloating(codedType_) ? decoded : Components{};
}

void CompressedArray::adopt(
  const Tile& tile, int component, const CodedBlocks& blocks, Stage& stage)
{
  parts_[component].stream.write(tile.segments, blocks.stream, stage, arena_);
  parts_[component].patches.write(tile.segments, blocks.patches, stage, arena_);
}

CodedBlocks CompressedArray::blocksIn(const Box& box, int component) const
{
  const std::vector<Run> runs = runsOf(box, shape().size);
  return { parts_[component].stream.list(runs), parts_[component].patches.list(runs) };
}

std::vector<StreamWord> CompressedArray::stream(int component) const
{
  const RecordStore& store = parts_[component].stream;
  Stage stage(Backend::Cpu);
  const auto* words = static_cast<const StreamWord*>(
    store.read({ { 0, product(blocksOf(shape().size)) } }, stage).data);
  return { words, words + ceilDiv(store.bits(), kStreamWordBits) };
}

Index CompressedArray::storedBytes() const
{
  return sumOf(parts_, [](const Part& part) { return part.stream.bytes() + part.patches.bytes(); });
}

double CompressedArray::bytesPerCoreSecond() const
{
  return kDecodedBytesPerCoreSecond[dimsOf(shape().size) - 1] *
    static_cast<double>(sizeOf(shape().type)) / static_cast<double>(sizeOf(codedType_));
}

Components CompressedArray::read(const Box& box, Stage& stage) const
{
  if (codedType_ != shape().type)
  {
    return stage.input(shape().withSize(box.size),
      [&](const Components& values)
      {
        Stage host(Backend::Cpu);
        readInto(box, host, values);
        host.finish();
      });
  }
  const Box aligned = alignedBoxOf(box);
  const Components values = stage.scratch(codedShape(aligned.size));
  decodeBlocks(aligned, stage, values);
  return crop(values, box.relativeTo(aligned.origin));
}

void CompressedArray::readInto(const Box& box, Stage& stage, const Components& destination) const
{
  const Box aligned = alignedBoxOf(box);
  if (codedType_ == shape().type && aligned.size == box.size)
  {
    decodeBlocks(box, stage, stage.output(destination));
    return;
  }
  const Shape coded = codedShape(aligned.size);
  const auto deliver = [coded, part = box.relativeTo(aligned.origin), destination](void* host)
  { convert(crop(interleaved(host, coded), part), destination); };
  decodeBlocks(
    aligned, stage, interleaved(stage.output(coded.bytes(), deliver), coded, stage.space()));
}

void CompressedArray::decodeBlocks(
  const Box& box, Stage& stage, const Components& destination) const
{
  const std::vector<Run> runs = runsOf(box, shape().size);
  for (std::size_t component = 0; component < parts_.size(); ++component)
  {
    const Part& part = parts_[component];
    decode(part.stream.read(runs, stage), part.patches.read(runs, stage), part.coding,
      squeezed(destination[component]), stage.stream());
  }
}

} // namespace vkern::zfp
