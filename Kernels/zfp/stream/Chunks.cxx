#include "zfp/stream/Chunks.h"

#include "zfp/stream/StreamParser.h"

#include <cmath>

namespace vkern::zfp
{

CodedBlocks chunkOf(const CompressedArray& array, int component, const ChunkGrid& grid, Index chunk)
{
  const Box inside = grid[chunk].intersection({ {}, grid.size });
  CodedBlocks found = array.blocksIn(inside, component);
  const Index3 have = blocksOf(inside.size);
  const Index3 wanted = blocksOf(grid.side);
  if (have == wanted)
  {
    return found;
  }
  const Index zeroBits = bitsOfZeroBlock(array.codedType(), array.coding(component).parameters);
  CodedBlocks padded;
  for (Index row = 0; row < wanted[1] * wanted[2]; ++row)
  {
    const Index3 position{ 0, row % wanted[1], row / wanted[1] };
    const Index count = position[1] < have[1] && position[2] < have[2] ? have[0] : 0;
    const Index first = count > 0 ? flatten(position, have) : 0;
    padded.stream.append(found.stream, first, count);
    padded.stream.appendZeros(wanted[0] - count, zeroBits);
    if (found.patches.count() > 0)
    {
      padded.patches.append(found.patches, first, count);
      padded.patches.appendZeros(wanted[0] - count, 0);
    }
  }
  return padded;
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
        joined.stream.append(chunk.stream, first, count);
        chunk.patches.count() > 0 ? joined.patches.append(chunk.patches, first, count)
                                  : joined.patches.appendZeros(count, 0);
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
