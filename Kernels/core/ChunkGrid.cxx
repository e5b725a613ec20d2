#include "core/ChunkGrid.h"

#include "core/Overlaps.h"

namespace vkern
{
namespace
{

constexpr Index kCutsPerAxis = 8;
constexpr Index kFewestChunkValues = 32 << 10;
constexpr Index kMaxChunkValues = 512 << 10;

} // namespace

ChunkGrid ChunkGrid::suiting(const Index3& size, Index grain, Index mostChunks)
{
  Index3 cuts =
    perAxis([&](int axis) { return std::clamp<Index>(size[axis] / grain, 1, kCutsPerAxis); });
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
  while (product(sides()) > kMaxChunkValues && 2 * product(cuts) <= mostChunks)
  {
    const Index3 now = sides();
    cuts[std::max_element(now.begin(), now.end()) - now.begin()] *= 2;
  }

  // A few more cuts may leave less padding in the last chunk of an axis.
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
  const auto chunksOn = [&](int axis)
  { return std::pair(box.origin[axis] / side[axis], ceilDiv(box.end(axis), side[axis])); };
  const Box touched = box.isEmpty() ? Box() : boxSpanning(chunksOn);
  return generated(product(touched.size), [&](Index number)
    { return flatten(plus(unflatten(number, touched.size), touched.origin), counts()); });
}

} // namespace vkern
