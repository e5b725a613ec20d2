#include "zfp/stream/Chunks.h"

#include "zfp/stream/StreamParser.h"

#include <cmath>

namespace vkern::zfp
{

namespace
{

void appendBlocks(CodedBlocks& joined, const CodedBlocks& from, Index first, Index count)
{
  joined.stream.append(from.stream, first, count);
  from.patches.count() > 0 ? joined.patches.append(from.patches, first, count)
                           : joined.patches.appendZeros(count, 0);
}

} // namespace

CodedBlocks chunkOf(std::vector<CodedBox> parts, const Box& chunk, Index zeroBlockBits)
{
  const Index3 wanted = blocksOf(chunk.size);
  if (blocksOf(parts.front().box.size) == wanted)
  {
    return std::move(parts.front().blocks);
  }
  std::sort(parts.begin(), parts.end(),
    [](const CodedBox& a, const CodedBox& b) { return a.box.origin[0] < b.box.origin[0]; });
  CodedBlocks joined;
  for (Index row = 0; row < wanted[1] * wanted[2]; ++row)
  {
    Index3 at{ 0, row % wanted[1], row / wanted[1] };
    for (const auto& [box, blocks] : parts)
    {
      const Box held{ blocksOf(minus(box.origin, chunk.origin)), blocksOf(box.size) };
      if (holds(held, at))
      {
        appendBlocks(joined, blocks, flatten(minus(at, held.origin), held.size), held.size[0]);
        at[0] += held.size[0];
      }
    }
    joined.stream.appendZeros(wanted[0] - at[0], zeroBlockBits);
    joined.patches.appendZeros(wanted[0] - at[0], 0);
  }
  return joined;
}

std::shared_ptr<CompressedArray> joinChunks(const Shape& shape, ScalarType codedType,
  std::vector<Coding> codings, const ChunkGrid& grid, const Box& box,
  const std::function<const CodedBlocks&(int component, Index chunk)>& chunkAt)
{
  auto array = std::make_shared<CompressedArray>(shape, codedType, std::move(codings));
  const Index3 side = blocksOf(grid.side);
  const auto blocksOfTile = [&](const Box& values, int component)
  {
    const Box blocks{ blocksOf(values.origin), blocksOf(values.size) };
    CodedBlocks joined;
    for (Index row = 0; row < blocks.size[1] * blocks.size[2]; ++row)
    {
      Index3 at = plus({ 0, row % blocks.size[1], row / blocks.size[1] }, blocks.origin);
      for (Index count = 0; at[0] < blocks.end(0); at[0] += count)
      {
        const CodedBlocks& chunk = chunkAt(
          component, flatten({ at[0] / side[0], at[1] / side[1], at[2] / side[2] }, grid.counts()));
        const Index first = flatten({ at[0] % side[0], at[1] % side[1], at[2] % side[2] }, side);
        count = std::min(side[0] - at[0] % side[0], blocks.end(0) - at[0]);
        appendBlocks(joined, chunk, first, count);
      }
    }
    return joined;
  };
  const std::vector<CompressedArray::Tile> tiles = array->tilesFor(Backend::Cpu);
  forEachTile(Backend::Cpu, static_cast<Index>(tiles.size()), {},
    [&](Index tile, Stage& stage)
    {
      for (int component = 0; component < shape.components; ++component)
      {
        array->adopt(tiles[tile], component,
          blocksOfTile(tiles[tile].box.movedBy(box.origin), component), stage);
      }
    });
  array->finish();
  return array;
}

bool isBare(const CompressedArray& array, int component)
{
  const std::optional<ErrorGuarantee>& guarantee = array.coding(component).guarantee;
  return array.codedType() == array.shape().type && array.patchBytes(component) == 0 &&
    !(guarantee && (std::isfinite(guarantee->floor) || std::isfinite(guarantee->ceiling)));
}

} // namespace vkern::zfp
