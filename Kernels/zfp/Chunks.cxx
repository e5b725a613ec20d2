#include "zfp/Chunks.h"

#include "zfp/StreamParser.h"

#include <cmath>

namespace vkern
{
namespace
{

constexpr Index kCutsPerAxis = 8;
constexpr Index kFewestChunkValues = 32 << 10;
constexpr Index kMostChunkValues = 512 << 10;

} // namespace

ChunkGrid ChunkGrid::suiting(const Index3& size, Index grain, Index mostChunks)
{
  Index3 cuts{};
  for (int axis = 0; axis < 3; ++axis)
  {
    cuts[axis] = std::clamp<Index>(size[axis] / grain, 1, kCutsPerAxis);
  }
  const auto sideOf = [&](int axis, Index count)
  { return std::min(roundUp(ceilDiv(size[axis], count), grain), size[axis]); };
  const auto sides = [&]
  { return Index3{ sideOf(0, cuts[0]), sideOf(1, cuts[1]), sideOf(2, cuts[2]) }; };
  while (product(cuts) > 1 && (product(sides()) < kFewestChunkValues || product(cuts) > mostChunks))
  {
    int shortest = -1;
    for (int axis = 0; axis < 3; ++axis)
    {
      shortest =
        cuts[axis] > 1 && (shortest < 0 || sides()[axis] < sides()[shortest]) ? axis : shortest;
    }
    cuts[shortest] /= 2;
  }
  while (product(sides()) > kMostChunkValues && 2 * product(cuts) <= mostChunks)
  {
    const Index3 now = sides();
    cuts[std::max_element(now.begin(), now.end()) - now.begin()] *= 2;
  }

  // A few more cuts may leave less to pad.
  ChunkGrid grid{ size, sides() };
  for (int axis = 0; axis < 3; ++axis)
  {
    for (Index count = cuts[axis]; count <= cuts[axis] + std::min(cuts[axis] / 2, kCutsPerAxis);
      ++count)
    {
      ChunkGrid tried = grid;
      tried.side[axis] = sideOf(axis, count);
      const bool padsLess = roundUp(size[axis], tried.side[axis]) <
        roundUp(size[axis], grid.side[axis]) - size[axis] / 100;
      grid = padsLess && tried.count() <= mostChunks ? tried : grid;
    }
  }
  return grid;
}

Box ChunkGrid::operator[](Index chunk) const
{
  const Index3 position = unflatten(chunk, counts());
  return { { position[0] * side[0], position[1] * side[1], position[2] * side[2] }, side };
}

std::vector<Index> ChunkGrid::touching(const Box& box) const
{
  Box touched;
  for (int axis = 0; axis < 3 && !box.isEmpty(); ++axis)
  {
    touched.origin[axis] = box.origin[axis] / side[axis];
    touched.size[axis] = ceilDiv(box.end(axis), side[axis]) - touched.origin[axis];
  }
  std::vector<Index> chunks(product(touched.size));
  for (Index number = 0; number < product(touched.size); ++number)
  {
    chunks[number] =
      flatten(Box{ unflatten(number, touched.size) }.movedBy(touched.origin).origin, counts());
  }
  return chunks;
}

namespace zfp
{

CodedBlocks chunkOf(const CompressedArray& array, int component, const ChunkGrid& grid, Index chunk)
{
  const Box inside = grid[chunk].within({ {}, grid.size });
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

Box joinableAround(const Box& box, const Index3& size)
{
  Box around;
  for (int axis = 0; axis < 3; ++axis)
  {
    // It must keep the array's axes, and so be longer than one wherever that is.
    const Index end = std::min(std::max(box.end(axis), Index{ 2 }), size[axis]);
    around.origin[axis] = std::clamp<Index>(end - 2, 0, box.origin[axis]) / kBlockSide * kBlockSide;
    around.size[axis] = end - around.origin[axis];
  }
  return around;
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
      Index3 at =
        Box{ { 0, row % blocks.size[1], row / blocks.size[1] } }.movedBy(blocks.origin).origin;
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
  const std::optional<Guard>& guard = array.coding(component).guard;
  return array.codedType() == array.shape().type && array.patchBytes(component) == 0 &&
    !(guard && (std::isfinite(guard->floor) || std::isfinite(guard->ceiling)));
}

} // namespace zfp
} // namespace vkern
