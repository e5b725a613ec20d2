#include "IO/Vdb/VdbInput.h"

#include "core/Collections.h"
#include "core/Error.h"

#include <map>
#include <set>

namespace vkern::vdb
{

void Tree::addTile(const Box& box, bool isActive, const std::byte* value)
{
  if (isActive || !isBackground(value))
  {
    tiles.push_back({ box, isActive, {} });
    std::memcpy(tiles.back().value.data(), value, valueBytes);
  }
}

Box Tree::activeBounds() const
{
  Box bounds;
  for (const Tile& tile : tiles)
  {
    bounds = tile.isActive ? bounds.boundingUnion(tile.box) : bounds;
  }
  for (const Leaf& leaf : leaves)
  {
    // A word has the voxels of one x, and each of its bytes those of one y.
    std::array<unsigned, 3> used{};
    sparse::MaskWord all = 0;
    for (int x = 0; x < kLeafSide; ++x)
    {
      used[0] |= leaf.active[x] != 0 ? 1U << x : 0;
      all |= leaf.active[x];
    }
    for (int y = 0; y < kLeafSide; ++y, all >>= kLeafSide)
    {
      used[1] |= (all & 255) != 0 ? 1U << y : 0;
      used[2] |= all & 255;
    }
    if (used[0] != 0)
    {
      const Index3 first = perAxis([&](int axis) -> Index { return __builtin_ctz(used[axis]); });
      const Index3 end = perAxis([&](int axis) -> Index { return 32 - __builtin_clz(used[axis]); });
      bounds = bounds.boundingUnion({ plus(leaf.corner, first), minus(end, first) });
    }
  }
  return bounds;
}

std::unique_ptr<Input> Input::open(const std::string& name)
{
  const auto file = std::make_shared<const InputFile>(name);
  if (file->bytes() < Index{ sizeof(std::uint64_t) })
  {
    throw InputError("it is empty or cut short");
  }
  std::unique_ptr<Input> input = openOpenVdb(file);
  input = input ? std::move(input) : openNanoVdb(file);
  if (!input)
  {
    throw InputError("it is neither an OpenVDB nor a NanoVDB file");
  }
  std::set<std::string> names;
  std::map<std::string, int> repeats;
  for (GridHeader& grid : input->grids_)
  {
    const std::string stem = grid.name.empty() ? "Grid" : grid.name;
    for (grid.name = stem; !names.insert(grid.name).second;)
    {
      grid.name = stem + "[" + std::to_string(++repeats[stem]) + "]";
    }
    if (grid.obstacle.empty() && !isInvertible(grid.toWorld))
    {
      grid.obstacle = "has a transform that gives its voxels no finite volume";
    }
  }
  return input;
}

Box boxBetween(const Coord& lowest, const Coord& highest)
{
  const Box box{ { lowest[0], lowest[1], lowest[2] },
    perAxis([&](int axis) { return Index{ highest[axis] } - lowest[axis] + 1; }) };
  return box.isEmpty() ? Box() : box;
}

void requireWhole(const InputFile& file, Index gridEnd)
{
  if (gridEnd > file.bytes())
  {
    throw InputError("it is cut short, or still being written: it has " +
      std::to_string(file.bytes()) + " bytes, but a grid ends at byte " + std::to_string(gridEnd));
  }
}

} // namespace vkern::vdb
