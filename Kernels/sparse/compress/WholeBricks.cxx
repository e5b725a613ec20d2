#include "sparse/compress/WholeBricks.h"

#include "core/Overlaps.h"
#include "sparse/BrickStack.h"
#include "sparse/MapExchange.h"
#include "sparse/MapOperations.h"

namespace vkern::sparse
{
namespace
{

constexpr Index kSide = BrickStack::kSide;

using Arrays = std::vector<BlankedArray>;

bool areAlike(const std::vector<Piece>& pieces, const Arrays& arrays, const Ranks& ranks)
{
  std::vector<Index> sides;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    if (const BlankedArray& own = arrays[index]; pieces[index].values->rank() == kHere)
    {
      sides.push_back(own.array ? own.array->grain() : 0);
    }
  }
  sides = ranks.allGatherV(sides);
  return sides.front() > 0 && std::equal(sides.begin() + 1, sides.end(), sides.begin());
}

/// Returns the values as a channel without a name, and the flags if there are any.
BlockMap mapOf(const BlankedArray& own)
{
  BlockMap map{ own.array->topology(), { own.array->channel(Backend::Auto) } };
  map.channels.front().format.name.clear();
  map.channels.insert(map.channels.end(), own.bits != 0 ? 1 : 0, own.flags);
  return map;
}

/// Each piece that is here, with the voxels that the others have in the bricks that it touches.
std::vector<std::optional<BlockMap>> widened(
  const std::vector<Piece>& pieces, const Arrays& arrays, const PieceLayout& layout)
{
  std::vector<HeldMap> held;
  std::vector<RankBox> rims;
  std::vector<std::size_t> pieceOfRim;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const auto& [all, real, owned] = layout.extents[index];
    HeldMap& own = held.emplace_back(HeldMap{ { real, pieces[index].values->rank() } });
    if (arrays[index].array)
    {
      own.map = mapOf(arrays[index]);
    }
    for (const Box& rim : without({ roundedOut(all, kSide) }, all))
    {
      rims.push_back({ rim, own.place.rank });
      pieceOfRim.push_back(index);
    }
  }
  std::vector<std::vector<BlockMap>> parts(pieces.size());
  const std::vector<std::optional<BlockMap>> found = fetch(held, rims, layout.ranks);
  for (std::size_t rim = 0; rim < rims.size(); ++rim)
  {
    if (const std::optional<BlockMap>& map = found[rim])
    {
      parts[pieceOfRim[rim]].push_back(*map);
    }
  }
  std::vector<std::optional<BlockMap>> maps(pieces.size());
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    if (const std::optional<BlockMap>& own = held[index].map)
    {
      maps[index] = parts[index].empty() ? *own : unite({ unite(parts[index]), *own });
    }
  }
  return maps;
}

/// The active voxels in the owned boxes, less half a brick for each brick that starts there.
Index surplusIn(const Topology& topology, const std::vector<Box>& owned, const Box& whole)
{
  Index surplus = voxelsWithin(topology, owned);
  for (const Index3& corner : BrickStack(topology).corners())
  {
    const Box brick = Box{ corner, { kSide, kSide, kSide } }.intersection(whole);
    const auto hasStart = [&](const Box& box)
    { return !brick.isEmpty() && holds(box, brick.origin); };
    surplus -= anyOf(owned, hasStart) ? BrickStack::kVoxels / 2 : 0;
  }
  return surplus;
}

} // namespace

std::optional<WholeBricks> wholeBricksOf(
  const std::vector<Piece>& pieces, const Arrays& arrays, const PieceLayout& layout)
{
  const auto& [ranks, extents] = layout;
  const bool isTiled = !extents.empty();
  if (isTiled && !areAlike(pieces, arrays, ranks))
  {
    return std::nullopt;
  }
  const auto maps =
    isTiled ? widened(pieces, arrays, layout) : std::vector<std::optional<BlockMap>>(pieces.size());
  const Box whole = boundsOf(mapped(extents, &PieceExtent::real));
  Index surplus = 0;
  unsigned bits = 0;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    if (const BlankedArray& own = arrays[index]; own.array)
    {
      const Topology& alone = own.array->topology();
      const std::optional<BlockMap>& map = maps[index];
      surplus += map ? surplusIn(map->topology, extents[index].owned, whole)
                     : alone.voxels - BrickStack(alone).bricks() * BrickStack::kVoxels / 2;
      bits |= own.bits;
    }
  }
  if (ranks.sum(surplus) < 0)
  {
    return std::nullopt;
  }
  bits = ranks.bitsOfAny(bits);

  WholeBricks bricks{ std::vector<Piece>(pieces.size()) };
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const BlankedArray& own = arrays[index];
    if (!own.array || own.array->topology().voxels == 0)
    {
      continue;
    }
    const BrickStack ownStack(own.array->topology());
    const std::optional<BlockMap>& map = maps[index];
    const BlockMap filled = map
      ? relay(*map, ownStack.shareOf(map->topology))
      : BlockMap{ own.array->topology(), std::vector<Channel>(own.bits != 0 ? 1 : 0, own.flags) };
    const BrickStack stack = map ? BrickStack(filled.topology) : ownStack;
    const auto rowOf = [&](const Channel& channel)
    { return SparseArray(filled.topology, channel).values(); };
    Piece& piece = bricks.stacks[index];
    piece = { stack.stacked(map ? rowOf(*filled.find("")) : own.array->values()) };
    if (const Channel* flags = filled.find("flags"))
    {
      const std::shared_ptr<const Source> stacked = stack.stacked(rowOf(*flags));
      const Shape& shape = stacked->shape();
      std::uint8_t* memory = bricks.flags.emplace_back(Space::Host, shape.bytes()).data();
      stacked->expand({ {}, shape.size }, interleaved(memory, shape), Backend::Cpu);
      piece.blanks = { memory, static_cast<std::uint8_t>(bits) };
    }
  }
  return bricks;
}

} // namespace vkern::sparse
