#include "IO/Vdb/TreeToBlocks.h"

#include "Arrays/MemoryLimit.h"
#include "core/Collections.h"
#include "core/Overlaps.h"

#include <cmath>

namespace vkern::vdb
{
namespace
{

constexpr Index kBlocksPerTile = 512;

/// A block has the voxels of one leaf, or of a part of one tile.
struct Block
{
  sparse::Key key;
  const Leaf* leaf;
  const Tile* tile;
  Index place = 0; // among all blocks, in the order of their keys
};

/// Turns the mask of a leaf into that of a block. Each y is a matrix of 8 x 8 bits, whose rows are
/// that byte of each word.
LeafMask transposed(LeafMask mask)
{
  constexpr sparse::MaskWord kColumns[] = { 0x5555555555555555, 0x3333333333333333,
    0x0f0f0f0f0f0f0f0f };
  for (int round = 0; round < 3; ++round)
  {
    const int step = 1 << round;
    for (int word = 0; word < kLeafSide; word = (word + step + 1) & ~step)
    {
      const sparse::MaskWord swapped = (mask[word] >> step ^ mask[word + step]) & kColumns[round];
      mask[word] ^= swapped << step;
      mask[word + step] ^= swapped;
    }
  }
  return mask;
}

/// Decodes leaves on one thread.
class LeafValues
{
public:
  explicit LeafValues(const Tree& tree)
    : tree_(tree)
    , cursor_(tree.bytes.at(0))
  {
  }

  /// Returns the voxels that are active, or do not hold the background.
  LeafMask voxelsWithValues(const Leaf& leaf)
  {
    LeafMask mask = leaf.active;
    if (leaf.mayHideValues && anyOf(mask, [](sparse::MaskWord word) { return ~word != 0; }))
    {
      decode(leaf,
        [&](auto bytes)
        {
          for (int voxel = 0; voxel < kLeafVoxels; ++voxel)
          {
            const sparse::MaskWord differs =
              std::memcmp(&values_[voxel * bytes], tree_.background.data(), bytes) != 0;
            mask[voxel / sparse::kWordBits] |= differs << voxel % sparse::kWordBits;
          }
        });
    }
    return mask;
  }

  /// Writes the values of the voxels in a block's mask.
  void pack(const Leaf& leaf, const LeafMask& mask, std::byte* next)
  {
    decode(leaf,
      [&](auto bytes)
      {
        forEachOn(mask,
          [&](int voxel)
          {
            std::memcpy(next, &values_[vdb::transposed(voxel) * bytes], bytes);
            next += bytes;
          });
      });
  }

private:
  /// Calls `use` with the size of a value, which for the usual types is a constant.
  template <class Use>
  void decode(const Leaf& leaf, Use use)
  {
    tree_.decode(cursor_, leaf, values_.data());
    tree_.valueBytes == 4      ? use(std::integral_constant<Index, 4>())
      : tree_.valueBytes == 12 ? use(std::integral_constant<Index, 12>())
                               : use(tree_.valueBytes);
  }

  const Tree& tree_;
  FileCursor cursor_;
  std::array<std::byte, kLeafVoxels * sizeof(Value)> values_{};
};

void repeat(const Value& value, Index valueBytes, std::byte* values, Index bytes)
{
  std::memcpy(values, value.data(), valueBytes);
  for (Index done = valueBytes; done < bytes; done *= 2)
  {
    std::memcpy(values + done, values, std::min(done, bytes - done));
  }
}

/// A few bytes of tiles can stand for more voxels than any machine holds.
void requireRoomFor(const Tree& tree, const GridHeader& grid, const std::vector<const Tile*>& tiles,
  const Box& domain)
{
  constexpr double kBytesPerBlock = sizeof(Block) + 2 * sizeof(LeafMask) + 4 * sizeof(Index);
  double bytes = 0;
  for (const Tile* tile : tiles)
  {
    const sparse::BlockLayout part(tile->box.intersection(domain), kLeafSide);
    bytes += realProduct(part.domain.size) * static_cast<double>(tree.valueBytes) +
      realProduct(part.blocks.size) * kBytesPerBlock;
  }
  const bool hasInactive = anyOf(tiles, [](const Tile* tile) { return !tile->isActive; });
  requireMemory("the tiles of grid '" + grid.name + "' would expand to", bytes,
    hasInactive ? "Set ActiveVoxelsOnly to leave out the inside of a level set"
                : "Leave that grid out, or read it on more machines");
}

/// Returns the blocks in the order of the file, so that each thread reads a run of its bytes.
std::vector<Block> blocksIn(
  const Tree& tree, const GridHeader& grid, const sparse::BlockLayout& layout, bool takesOnlyActive)
{
  std::vector<const Tile*> tiles;
  for (const Tile& tile : tree.tiles)
  {
    if ((tile.isActive || !takesOnlyActive) && !tile.box.intersection(layout.domain).isEmpty())
    {
      tiles.push_back(&tile);
    }
  }
  requireRoomFor(tree, grid, tiles, layout.domain);
  std::vector<Block> blocks;
  for (const Leaf& leaf : tree.leaves)
  {
    if (holds(layout.blocks, layout.blockOf(leaf.corner)))
    {
      blocks.push_back({ layout.keyOf(leaf.corner), &leaf, nullptr });
    }
  }
  for (const Tile* tile : tiles)
  {
    const Box part = sparse::BlockLayout(tile->box.intersection(layout.domain), kLeafSide)
                       .blocks.relativeTo(layout.blocks.origin);
    for (Index block = 0; block < product(part.size); ++block)
    {
      const Index3 position = plus(part.origin, unflatten(block, part.size));
      blocks.push_back({ flatten(position, layout.blocks.size), nullptr, tile });
    }
  }
  return blocks;
}

std::vector<LeafMask> masksOf(const std::vector<Block>& blocks, const Tree& tree,
  const sparse::BlockLayout& layout, bool takesOnlyActive, const Progress& progress)
{
  std::vector<LeafMask> masks(blocks.size());
  forEachRange(Backend::Cpu, static_cast<Index>(blocks.size()), kBlocksPerTile, progress,
    [&](Index first, Index end, Stage& /*stage*/)
    {
      LeafValues values(tree);
      for (Index block = first; block < end; ++block)
      {
        LeafMask& mask = masks[block];
        mask.fill(~sparse::MaskWord{});
        if (const Leaf* leaf = blocks[block].leaf)
        {
          mask = transposed(takesOnlyActive ? leaf->active : values.voxelsWithValues(*leaf));
        }
        const Index3 corner = layout.cornerOf(blocks[block].key);
        for (int word = 0; word < layout.words(); ++word)
        {
          mask[word] &= layout.bitsIn(layout.domain, corner, word);
        }
      }
    });
  return masks;
}

/// Gives each block with voxels its place, and the others kAbsent.
sparse::Topology topologyOf(
  std::vector<Block>& blocks, const std::vector<LeafMask>& masks, const sparse::BlockLayout& layout)
{
  std::vector<std::pair<sparse::Key, std::size_t>> order;
  for (std::size_t block = 0; block < blocks.size(); ++block)
  {
    blocks[block].place = sparse::kAbsent;
    if (masks[block] != LeafMask{})
    {
      order.emplace_back(blocks[block].key, block);
    }
  }
  std::sort(order.begin(), order.end());
  const Storage<sparse::Key> keys(Space::Host, static_cast<Index>(order.size()));
  const Storage<sparse::MaskWord> words(Space::Host, keys.count() * layout.words());
  for (Index place = 0; place < keys.count(); ++place)
  {
    const auto [key, block] = order[place];
    requireSound(place == 0 || key > order[place - 1].first, "two of its nodes overlap");
    blocks[block].place = place;
    keys.data()[place] = key;
    std::copy_n(masks[block].data(), layout.words(), words.data() + place * layout.words());
  }
  return sparse::Topology::checked(layout, keys, words);
}

} // namespace

sparse::BlockMap blocksOf(const Tree& tree, const GridHeader& grid, const Box& domain,
  bool takesOnlyActive, const Progress& progress)
{
  const sparse::BlockLayout layout(domain, kLeafSide);
  std::vector<Block> blocks = blocksIn(tree, grid, layout, takesOnlyActive);
  const std::vector<LeafMask> masks =
    masksOf(blocks, tree, layout, takesOnlyActive, partOf(progress, 0, 1, 3));
  const sparse::Topology topology = topologyOf(blocks, masks, layout);

  // The background of a level set says "outside", which is wrong for the inside that was left out.
  const bool lacksInside = takesOnlyActive && grid.isLevelSet && isFloating(grid.type);
  const sparse::Format format{ grid.name, grid.type, grid.components,
    lacksInside
      ? sparse::tupleOf(NAN, grid.type, grid.components)
      : sparse::Tuple(tree.background.begin(), tree.background.begin() + tree.valueBytes) };
  requireMemory("the voxels of grid '" + grid.name + "' take",
    static_cast<double>(topology.voxels * tree.valueBytes),
    "Leave that grid out, or read it on more machines");
  const auto channel = sparse::Channel::allocate(format, Space::Host, topology.voxels);
  touchPages(channel.views());
  forEachRange(Backend::Cpu, static_cast<Index>(blocks.size()), kBlocksPerTile,
    partOf(progress, 1, 2, 3),
    [&](Index first, Index end, Stage& /*stage*/)
    {
      LeafValues values(tree);
      for (Index block = first; block < end; ++block)
      {
        const auto& [key, leaf, tile, place] = blocks[block];
        if (place == sparse::kAbsent)
        {
          continue;
        }
        const sparse::Span voxels = topology.placesOf({ place, place + 1 });
        std::byte* target = channel.values.data() + voxels.first * tree.valueBytes;
        leaf ? values.pack(*leaf, masks[block], target)
             : repeat(tile->value, tree.valueBytes, target, voxels.count() * tree.valueBytes);
      }
    });
  return { topology, { channel } };
}

} // namespace vkern::vdb
