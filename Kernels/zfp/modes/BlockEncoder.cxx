#include "zfp/modes/BlockEncoder.h"

#include "core/Overlaps.h"
#include "encoding/ArrayLayout.h"

namespace vkern::zfp
{
namespace
{

// For Auto, by the number of dimensions. Measured on a Xeon core with AVX-512, float32 at rate 8.
constexpr double kCompressedBytesPerCoreSecond[] = { 0.2e9, 0.35e9, 0.6e9 };

// A tile takes this many times the size of its values on the GPU.
constexpr Index kWorkspacePerTileByte = 5;
constexpr Index kLargestDeviceTileBytes = 32 << 20;

/// The boxes that make up a piece. The counted ones come first.
std::vector<Box> regionsOf(const BlockAlignedPiece& aligned)
{
  std::vector<Box> regions = aligned.counted;
  append(regions, withoutAll({ aligned.shown }, aligned.counted));
  return regions;
}

Index countedBytesOf(const CompressedArray& array, const BlockAlignedPiece& aligned)
{
  const std::vector<Box> others = withoutAll({ { {}, aligned.shape.size } },
    mapped(
      aligned.counted, [&](const Box& box) { return blocksStartingIn(box, aligned.shape.size); }));
  Index bits = 0;
  for (const Box& box : others)
  {
    for (int component = 0; component < aligned.shape.components; ++component)
    {
      const CodedBlocks blocks = array.blocksIn(box, component);
      bits += blocks.stream.bits() + blocks.patches.bits();
    }
  }
  return array.storedBytes() - bits / 8;
}

std::shared_ptr<const Source> valuesOf(
  const BlockAlignedPiece& aligned, const BlockPlan& plan, bool masks)
{
  return joinedAs({ plan.codedType, aligned.shape.size, aligned.shape.components }, aligned.parts,
    masks && !plan.isLossless);
}

} // namespace

BlockEncoder::BlockEncoder(BlockAlignedPiece aligned, BlockPlan plan)
  : aligned_(std::move(aligned))
  , plan_(std::move(plan))
  , array_(std::make_shared<CompressedArray>(
      aligned_.shape, plan_.codedType, plan_.codingsOf(aligned_.shape)))
  , gpuTiles_(array_->tilesFor(Backend::Gpu))
  , cpuTiles_(array_->tilesFor(Backend::Cpu))
{
}

Workload BlockEncoder::workloadOf(
  const BlockAlignedPiece& aligned, const BlockPlan& plan, const Index3& size)
{
  const auto values = valuesOf(aligned, plan, true);
  return { values->shape().withSize(size).bytes(),
    kCompressedBytesPerCoreSecond[dimsOf(aligned.shape.size) - 1], values->space() };
}

void BlockEncoder::encodeAll(Backend backend, const Progress& progress)
{
  const std::vector<Box> all{ { {}, aligned_.shape.size } };
  if (backend == Backend::Gpu && valuesOf(aligned_, plan_, true)->space() == Space::Device)
  {
    const Index tileBytes = std::min(deviceWorkspace() / 32, kLargestDeviceTileBytes);
    encodeTiles(array_->tilesOnDevice(tileBytes), all, backend, progress);
    return;
  }
  encodeTiles(backend == Backend::Gpu ? gpuTiles_ : cpuTiles_, all, backend, progress);
}

Box BlockEncoder::boxFor(const Box& slab) const
{
  return boundsOf(mapped(tilesIn(slab), &CompressedArray::Tile::box)).movedBy(aligned_.box.origin);
}

Backend BlockEncoder::encode(const Box& slab, const Piece& values, Backend backend)
{
  const Box box = boxFor(slab);
  aligned_.parts = { values.intersection(box).relativeTo(aligned_.box.origin) };
  const Tiles large = tilesIn(slab);
  const Tiles small = flatMapped(large, [&](const auto& tile) { return segmentsOf(tile); });
  const Backend ran = runOn(backend, workloadOf(aligned_, plan_, box.size),
    [&](Backend chosen)
    {
      encodeTiles(chosen == Backend::Gpu ? large : small,
        mapped(large, &CompressedArray::Tile::box), chosen, {});
    });
  aligned_.parts.clear();
  return ran;
}

CompressedPiece BlockEncoder::finish()
{
  array_->finish();
  CompressedPiece result{ array_, partOf(array_, {}, aligned_.shown), comparison_ };
  result.countedBytes = countedBytesOf(*array_, aligned_);
  const Parameters& parameters = array_->coding(0).parameters;
  result.rate = parameters.blockBits > 0 ? parameters.rate() : result.rate;
  result.bound = plan_.isLossless       ? 0
    : plan_.mode == Mode::FixedAccuracy ? plan_.parameter
                                        : result.bound;
  return result;
}

BlockEncoder::Tiles BlockEncoder::tilesIn(const Box& slab) const
{
  const Box starts = startsOf(slab.relativeTo(aligned_.box.origin), aligned_.shown);
  const auto isNear = [&](const CompressedArray::Tile& tile)
  { return !tile.box.intersection(starts).isEmpty(); };
  return flatMapped(filtered(gpuTiles_, isNear),
    [&](const CompressedArray::Tile& large)
    {
      return CompressedArray::joined(
        filtered(segmentsOf(large),
          [&](const CompressedArray::Tile& tile) { return holds(starts, tile.box.origin); }),
        product(large.box.size));
    });
}

BlockEncoder::Tiles BlockEncoder::segmentsOf(const CompressedArray::Tile& tile) const
{
  const auto first = cpuTiles_.begin() + tile.segments.first;
  return { first, first + tile.segments.count };
}

void BlockEncoder::encodeTiles(
  const Tiles& tiles, const std::vector<Box>& boxes, Backend backend, const Progress& progress)
{
  const auto masked = valuesOf(aligned_, plan_, true);
  const bool hasBlanks = anyOf(aligned_.parts, [](const Piece& part) { return part.blanks.flags; });
  const auto exact = hasBlanks && !plan_.isLossless ? valuesOf(aligned_, plan_, false) : nullptr;
  const Index tileBytes =
    tiles.empty() ? 1 : masked->shape().withSize(tiles.front().box.size).bytes();
  const std::vector<Box> regions = regionsOf(aligned_);
  std::vector<std::vector<Comparison>> comparisons(
    regions.size(), std::vector<Comparison>(tiles.size()));
  const auto encodeTile = [&](Index tile, Stage& stage)
  {
    const Box& box = tiles[tile].box;
    const Components values = masked->read(box, stage);
    const Components decoded =
      array_->write(tiles[tile], values, exact ? exact->read(box, stage) : Components{}, stage);
    for (std::size_t region = 0; region < regions.size() && !decoded.empty(); ++region)
    {
      if (const Box part = regions[region].intersection(box).relativeTo(box.origin);
        !part.isEmpty())
      {
        compare(
          crop(values, part), crop(decoded, part), plan_.fills, stage, comparisons[region][tile]);
      }
    }
  };
  forEachTile(backend, static_cast<Index>(tiles.size()), progress, encodeTile,
    kWorkspacePerTileByte * tileBytes);

  const auto original = JoinedSource::of(aligned_.shape, aligned_.parts);
  for (std::size_t region = 0; region < regions.size(); ++region)
  {
    Comparison own = combined(comparisons[region]);
    for (const Box& box : boxes)
    {
      // The encoder does not decode integers.
      if (const Box part = regions[region].intersection(box);
        !isFloating(plan_.codedType) && !part.isEmpty())
      {
        own.include(compare(*partOf(original, {}, part), *partOf(array_, {}, part)));
      }
    }
    comparison_.include(region < aligned_.counted.size() ? own : own.withoutSums());
  }
}

} // namespace vkern::zfp
