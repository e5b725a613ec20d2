#include "IO/Vdb/NanoVdbTree.h"

#include "core/Collections.h"

#include <map>

namespace vkern::vdb
{
namespace
{

using Kind = NanoFormat::Kind;

// These are offsets and sizes in version 32 of NanoVDB's structs.
constexpr Index kAlignment = 32;
constexpr Index kTree = 672;
constexpr Index kRootOffset = kTree + 24;
constexpr Index kNodeCounts = kTree + 32;
constexpr Index kRootTableSize = 24;
constexpr Index kRootTileValue = 20;
constexpr Index kNodeMasks = 32;
constexpr Index kLeafFlags = 15;
constexpr Index kLeafHeader = 80;
constexpr Index kSmallestLeaf = 96;

/// Returns the position that lies `offset` bytes from another.
Index follow(const FileCursor& grid, Index from, Index offset)
{
  requireSound(offset > -from && offset < grid.size() - from, "a node lies outside its grid");
  return from + offset;
}

Index rootOf(FileCursor& grid)
{
  return follow(grid, kTree, grid.takeAt<Index>(kRootOffset));
}

Index valueBytesOf(const NanoFormat& format)
{
  return sizeOf(format.type) * format.components;
}

/// Returns where a node's header ends, if its last members are `values` values from `first` on,
/// and then their mean and deviation.
Index afterStatistics(const NanoFormat& format, Index first, int values)
{
  const bool holdsBits = format.kind == Kind::Bools || format.kind == Kind::Mask;
  const Index statistic = holdsBits ? 1 : std::max<Index>(sizeOf(format.type), sizeof(float));
  return roundUp(
    roundUp(first + values * valueBytesOf(format), statistic) + 2 * statistic, kAlignment);
}

void dequantize(FileCursor& cursor, Index leaf, int bits, std::byte* values)
{
  bits = bits > 0 ? bits : 1 << (cursor.takeAt<std::uint8_t>(leaf + kLeafFlags) >> 5);
  requireSound(bits <= 16, "a leaf has too many bits for each value");
  const auto [lowest, quantum] = cursor.takeAt<std::array<float, 2>>(leaf + kLeafHeader);
  cursor.seek(leaf + kSmallestLeaf);
  const std::byte* codes = cursor.takeBytes(kLeafVoxels * bits / 8);
  for (int voxel = 0; voxel < kLeafVoxels; ++voxel)
  {
    unsigned code = 0;
    std::memcpy(&code, codes + voxel * bits / 8, ceilDiv(bits, 8));
    const float value =
      static_cast<float>(code >> voxel * bits % 8 & ((1U << bits) - 1)) * quantum + lowest;
    std::memcpy(values + voxel * sizeof value, &value, sizeof value);
  }
}

void decode(const NanoFormat& format, FileCursor& cursor, const Leaf& leaf, std::byte* values)
{
  if (format.kind == Kind::Numbers)
  {
    const Index bytes = kLeafVoxels * valueBytesOf(format);
    cursor.seek(leaf.position + afterStatistics(format, kLeafHeader, 2));
    std::memcpy(values, cursor.takeBytes(bytes), bytes);
  }
  else if (format.kind == Kind::Quantized)
  {
    dequantize(cursor, leaf.position, format.bits, values);
  }
  else
  {
    expandBits(format.kind == Kind::Bools ? cursor.takeAt<LeafMask>(leaf.position + kLeafHeader)
                                          : leaf.active,
      values);
  }
}

class TreeReader
{
public:
  TreeReader(const FileCursor& grid, const NanoFormat& format)
    : format_(format)
    , tree_{ {}, valueBytesOf(format), {}, {}, grid.at(0) }
    , cursors_{ grid.at(0), grid.at(0), grid.at(0) }
  {
  }

  Tree read()
  {
    FileCursor cursor = tree_.bytes.at(0);
    left_ = cursor.takeAt<std::array<std::uint32_t, 3>>(kNodeCounts);
    requireSound(left_[0] * kSmallestLeaf + left_[1] * tableBytesOf(kLowerNodes) +
          left_[2] * tableBytesOf(kUpperNodes) <=
        cursor.size(),
      "a grid has more nodes than bytes for them");
    readRoot(cursor);
    requireSound(left_ == std::array<std::uint32_t, 3>{}, "a tree lacks some of its nodes");
    tree_.decode = [format = format_](FileCursor& own, const Leaf& leaf, std::byte* values)
    { decode(format, own, leaf, values); };
    return std::move(tree_);
  }

private:
  Index slotBytes() const { return roundUp(tree_.valueBytes, sizeof(Index)); }
  Index tableBytesOf(const NodeLevel& level) const { return level.children() * slotBytes(); }

  /// Counting the nodes keeps offsets that name one node many times from filling the memory.
  FileCursor& enter(int level, Index position)
  {
    requireSound(left_[level]-- > 0, "a tree has more nodes than it says");
    cursors_[level].seek(position);
    return cursors_[level];
  }

  void readRoot(FileCursor& cursor)
  {
    const Index root = rootOf(cursor);
    const Index tiles = cursor.takeAt<std::uint32_t>(root + kRootTableSize);
    const Index background = roundUp(kRootTableSize + 4, sizeOf(format_.type));
    cursor.seek(root + background);
    std::memcpy(tree_.background.data(), cursor.takeBytes(tree_.valueBytes), tree_.valueBytes);
    const Index value = roundUp(kRootTileValue, sizeOf(format_.type));
    const Index table = root + afterStatistics(format_, background, 3);
    for (Index tile = 0; tile < tiles; ++tile)
    {
      const Index entry = table + tile * roundUp(value + tree_.valueBytes, kAlignment);
      const auto key = cursor.takeAt<std::uint64_t>(entry);
      const auto child = cursor.take<Index>();
      const bool isActive = cursor.take<std::uint32_t>() != 0;
      // A key has 21 bits for each axis, with z lowest, and leaves out the 12 bits within a node.
      const Index3 corner = perAxis(
        [&](int axis) -> Index { return static_cast<std::int32_t>(key >> 21 * (2 - axis) << 12); });
      if (child != 0)
      {
        readNode(2, follow(cursor, root, child), corner);
        continue;
      }
      constexpr Index kSide = kUpperNodes.side();
      cursor.seek(entry + value);
      tree_.addTile(
        { corner, { kSide, kSide, kSide } }, isActive, cursor.takeBytes(tree_.valueBytes));
    }
  }

  void readNode(int depth, Index position, const Index3& corner)
  {
    const NodeLevel& level = depth == 2 ? kUpperNodes : kLowerNodes;
    const Index table = afterStatistics(format_, kNodeMasks + 2 * level.maskBytes(), 2);
    const std::byte* node = enter(depth, position).takeBytes(table + tableBytesOf(level));
    const auto hasBit = [&](Index mask, int child)
    { return (std::to_integer<int>(node[mask + child / 8]) >> child % 8 & 1) != 0; };
    for (int child = 0; child < level.children(); ++child)
    {
      const std::byte* slot = node + table + child * slotBytes();
      const Box box = level.childOf(corner, child);
      if (!hasBit(kNodeMasks + level.maskBytes(), child))
      {
        tree_.addTile(box, hasBit(kNodeMasks, child), slot);
        continue;
      }
      Index offset = 0;
      std::memcpy(&offset, slot, sizeof offset);
      const Index below = follow(tree_.bytes, position, offset);
      depth == 2 ? readNode(1, below, box.origin) : readLeaf(below, box.origin);
    }
  }

  void readLeaf(Index position, const Index3& corner)
  {
    FileCursor& cursor = enter(0, position);
    const auto first = cursor.take<Coord>(); // of the active voxels
    requireSound(perAxis([&](int axis) -> Index { return first[axis] & -kLeafSide; }) == corner,
      "a leaf does not lie where its parent says");
    cursor.skip(4);
    tree_.leaves.push_back({ corner, cursor.take<LeafMask>(), position });
  }

  NanoFormat format_;
  Tree tree_;

  // These are for leaves, lower nodes and upper nodes, each of which lie together in the file.
  std::array<FileCursor, 3> cursors_;
  std::array<std::uint32_t, 3> left_{};
};

} // namespace

std::optional<NanoFormat> nanoFormatOf(std::uint32_t gridType)
{
  using Type = ScalarType;
  const std::map<std::uint32_t, NanoFormat> formats{ { 1, { Type::Float32 } },
    { 2, { Type::Float64 } }, { 3, { Type::Int16 } }, { 4, { Type::Int32 } },
    { 5, { Type::Int64 } }, { 6, { Type::Float32, 3 } }, { 7, { Type::Float64, 3 } },
    { 8, { Type::UInt8, 1, Kind::Mask } }, { 10, { Type::UInt32 } },
    { 11, { Type::UInt8, 1, Kind::Bools } }, { 12, { Type::UInt8, 4 } },
    { 13, { Type::Float32, 1, Kind::Quantized, 4 } },
    { 14, { Type::Float32, 1, Kind::Quantized, 8 } },
    { 15, { Type::Float32, 1, Kind::Quantized, 16 } },
    { 16, { Type::Float32, 1, Kind::Quantized, 0 } }, { 17, { Type::Float32, 4 } },
    { 18, { Type::Float64, 4 } } };
  const auto found = formats.find(gridType);
  return found == formats.end() ? std::nullopt : std::optional(found->second);
}

Box recordedBoundsOf(FileCursor& grid)
{
  const auto [lowest, highest] = grid.takeAt<std::array<Coord, 2>>(rootOf(grid));
  return boxBetween(lowest, highest);
}

Tree readNanoVdbTree(const FileCursor& grid, const NanoFormat& format)
{
  return TreeReader(grid, format).read();
}

} // namespace vkern::vdb
