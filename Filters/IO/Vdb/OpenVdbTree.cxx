#include "IO/Vdb/OpenVdbTree.h"

#include "core/Collections.h"

#include <cmath>
#include <map>

namespace vkern::vdb
{
namespace
{

using Kind = TreeFormat::Kind;
using sparse::MaskWord;

float floatOfHalf(std::uint16_t half)
{
  // In a float's place, the exponent is 112 too small. That also holds for subnormal halves.
  const bool isFinite = (half & 0x7c00) != 0x7c00;
  const std::uint32_t bits =
    (half & 0x8000U) << 16 | (half & 0x7fffU) << 13 | (isFinite ? 0 : 0x7f800000);
  float value = 0;
  std::memcpy(&value, &bits, sizeof value);
  return isFinite ? value * 0x1p112F : value;
}

void widenHalves(const std::byte* halves, Index count, ScalarType type, std::byte* values)
{
  visitFloating(type,
    [&](auto value)
    {
      for (Index place = 0; place < count; ++place)
      {
        std::uint16_t half = 0;
        std::memcpy(&half, halves + place * sizeof half, sizeof half);
        value = floatOfHalf(half);
        std::memcpy(values + place * sizeof value, &value, sizeof value);
      }
    });
}

/// Takes a value that stands alone, which is not shortened by saving as half floats.
Value takeValue(FileCursor& cursor, const TreeFormat& format)
{
  Value value{};
  if (format.kind == Kind::Halves)
  {
    widenHalves(cursor.takeBytes(2), 1, format.type, value.data());
  }
  else
  {
    std::memcpy(value.data(), cursor.takeBytes(format.valueBytes()), format.valueBytes());
  }
  return value;
}

Value negated(Value value, const TreeFormat& format)
{
  visit(format.type,
    [&](auto number)
    {
      using T = decltype(number);
      for (int component = 0; component < format.components; ++component)
      {
        std::memcpy(&number, &value[component * sizeof number], sizeof number);
        if constexpr (std::is_floating_point_v<T>)
        {
          number = -number;
        }
        else
        {
          number = static_cast<T>(
            format.kind == Kind::Numbers ? 0 - static_cast<std::uint64_t>(number) : number == 0);
        }
        std::memcpy(&value[component * sizeof number], &number, sizeof number);
      }
    });
  return value;
}

std::vector<MaskWord> takeMask(FileCursor& cursor, int bits)
{
  std::vector<MaskWord> mask(bits / sparse::kWordBits);
  std::memcpy(mask.data(), cursor.takeBytes(bits / 8), bits / 8);
  return mask;
}

/// The values of a node, as they are stored: a byte that tells what the inactive ones are, up to
/// two such values, a mask that chooses between them, and then the row of all others.
class NodeValues
{
public:
  /// Takes all that comes ahead of the row.
  NodeValues(FileCursor& cursor, const TreeFormat& format, const Value& background,
    const MaskWord* active, int count)
    : cursor_(cursor)
    , format_(format)
    , active_(active)
    , count_(count)
    , inactive_{ background, background }
  {
    const auto code = cursor.take<std::uint8_t>();
    requireSound(code <= kAllStored, "a node has an unknown way of storing its values");
    if (code == kNegated || code == kNegatedOrBackground)
    {
      inactive_[0] = negated(background, format);
    }
    if (code == kOne || code == kOneOrBackground || code == kTwo)
    {
      inactive_[0] = takeValue(cursor, format);
    }
    if (code == kTwo)
    {
      inactive_[1] = takeValue(cursor, format);
    }
    if (code == kNegatedOrBackground || code == kOneOrBackground || code == kTwo)
    {
      choice_ = takeMask(cursor, count);
    }
    const bool storesAll = !format.omitsInactive || code == kAllStored;
    for (int word = 0; word < count / sparse::kWordBits; ++word)
    {
      stored_ += storesAll ? sparse::kWordBits : countBits(active[word]);
    }
    hasOnlyBackgroundInactive_ = !storesAll && code == kBackground;
  }

  bool hasOnlyBackgroundInactive() const { return hasOnlyBackgroundInactive_; }
  bool isAllBackground() const { return hasOnlyBackgroundInactive_ && stored_ == 0; }

  void skipRow() { cursor_.skip(takeRowHeader().second); }

  /// Writes the value of every child or voxel.
  void takeRow(std::byte* values)
  {
    const auto [codec, bytes] = takeRowHeader();
    std::vector<std::byte> halves(hasHalves() ? rowBytes() : 0);
    decompress(
      codec, cursor_.takeBytes(bytes), bytes, hasHalves() ? halves.data() : values, rowBytes());
    if (hasHalves())
    {
      widenHalves(halves.data(), stored_ * format_.components, format_.type, values);
    }
    if (stored_ < count_)
    {
      format_.valueBytes() == 4 ? spread(values, std::integral_constant<Index, 4>())
                                : spread(values, format_.valueBytes());
    }
  }

private:
  enum Code : std::uint8_t
  {
    kBackground,
    kNegated,
    kOne,
    kNegatedOrBackground,
    kOneOrBackground,
    kTwo,
    kAllStored
  };

  bool hasHalves() const { return format_.isSavedAsHalf || format_.kind == Kind::Halves; }
  Index rowBytes() const
  {
    return stored_ * (hasHalves() ? 2 * format_.components : format_.valueBytes());
  }

  /// Returns how the row is compressed, and its length in the file.
  std::pair<Codec, Index> takeRowHeader()
  {
    if (format_.codec == Codec::None || (format_.isSavedAsHalf && stored_ == 0))
    {
      return { Codec::None, rowBytes() };
    }
    // A row that would not shrink is stored as it is, with its length negated.
    const auto length = cursor_.take<Index>();
    constexpr Index kMostOverhead = 1024;
    requireSound(length > 0 ? length <= 2 * rowBytes() + kMostOverhead : length == -rowBytes(),
      "the values of a node have the wrong length");
    return { length > 0 ? format_.codec : Codec::None, std::abs(length) };
  }

  /// Moves the active values from the front to their places, and fills in the others.
  template <class Bytes>
  void spread(std::byte* values, Bytes bytes) const
  {
    Index next = stored_;
    for (int child = count_ - 1; child >= 0; --child)
    {
      const std::byte* value = isOn(active_, child)
        ? values + --next * bytes
        : inactive_[!choice_.empty() && isOn(choice_.data(), child)].data();
      std::memmove(values + child * bytes, value, bytes);
    }
  }

  FileCursor& cursor_;
  const TreeFormat& format_;
  const MaskWord* active_;
  int count_;
  std::array<Value, 2> inactive_;
  std::vector<MaskWord> choice_;
  Index stored_ = 0;
  bool hasOnlyBackgroundInactive_ = false;
};

Index3 takeRootCorner(FileCursor& cursor)
{
  const auto corner = cursor.take<Coord>();
  requireSound(allOf(corner, [](int index) { return index % kUpperNodes.side() == 0; }),
    "a node lies off its lattice");
  return { corner[0], corner[1], corner[2] };
}

void readNode(FileCursor& cursor, const TreeFormat& format, const NodeLevel& level,
  const Index3& corner, Tree& tree)
{
  const std::vector<MaskWord> children = takeMask(cursor, level.children());
  const std::vector<MaskWord> active = takeMask(cursor, level.children());
  NodeValues stored(cursor, format, tree.background, active.data(), level.children());
  if (stored.isAllBackground())
  {
    stored.skipRow();
  }
  else
  {
    std::vector<std::byte> values(level.children() * tree.valueBytes);
    stored.takeRow(values.data());
    for (int child = 0; child < level.children(); ++child)
    {
      if (!isOn(children.data(), child))
      {
        tree.addTile(level.childOf(corner, child), isOn(active.data(), child),
          &values[child * tree.valueBytes]);
      }
    }
  }
  forEachOn(children,
    [&](int child)
    {
      const Index3 first = level.childOf(corner, child).origin;
      if (level.childSide == kLeafSide)
      {
        tree.leaves.push_back({ first, cursor.take<LeafMask>() });
      }
      else
      {
        readNode(cursor, format, kLowerNodes, first, tree);
      }
    });
}

void readRoot(FileCursor& cursor, const TreeFormat& format, Tree& tree)
{
  requireSound(cursor.take<std::int32_t>() == 1, "a tree does not begin where it should");
  tree.background = takeValue(cursor, format);
  const auto [tiles, children] = cursor.take<std::array<std::uint32_t, 2>>();
  for (std::uint32_t tile = 0; tile < tiles; ++tile)
  {
    constexpr Index kSide = kUpperNodes.side();
    const Box box{ takeRootCorner(cursor), { kSide, kSide, kSide } };
    const Value value = takeValue(cursor, format);
    tree.addTile(box, cursor.take<std::uint8_t>() != 0, value.data());
  }
  for (std::uint32_t child = 0; child < children; ++child)
  {
    readNode(cursor, format, kUpperNodes, takeRootCorner(cursor), tree);
  }
}

bool holdsBits(const TreeFormat& format)
{
  return format.kind == Kind::Bools || format.kind == Kind::Mask;
}

/// No table says where the values of a leaf begin, so all are passed over once.
void locateLeaves(FileCursor& cursor, const TreeFormat& format, Tree& tree)
{
  for (Leaf& leaf : tree.leaves)
  {
    requireSound(cursor.take<LeafMask>() == leaf.active, "the two masks of a leaf differ");
    cursor.skip(holdsBits(format) ? sizeof(Coord) : 0);
    leaf.position = cursor.position();
    if (holdsBits(format))
    {
      cursor.skip(format.kind == Kind::Bools ? sizeof(LeafMask) : 0);
      continue;
    }
    NodeValues stored(cursor, format, tree.background, leaf.active.data(), kLeafVoxels);
    leaf.mayHideValues = !stored.hasOnlyBackgroundInactive();
    stored.skipRow();
  }
}

} // namespace

std::optional<TreeFormat> treeFormatOf(const std::string& typeName)
{
  using Type = ScalarType;
  const std::map<std::string, TreeFormat> formats{ { "float", { Type::Float32 } },
    { "double", { Type::Float64 } }, { "half", { Type::Float32, 1, Kind::Halves } },
    { "int32", { Type::Int32 } }, { "int64", { Type::Int64 } }, { "uint32", { Type::UInt32 } },
    { "bool", { Type::UInt8, 1, Kind::Bools } }, { "mask", { Type::UInt8, 1, Kind::Mask } },
    { "vec2s", { Type::Float32, 2 } }, { "vec2d", { Type::Float64, 2 } },
    { "vec2i", { Type::Int32, 2 } }, { "vec3s", { Type::Float32, 3 } },
    { "vec3d", { Type::Float64, 3 } }, { "vec3i", { Type::Int32, 3 } } };
  for (auto [name, format] : formats)
  {
    const std::string plain = "Tree_" + name + "_5_4_3";
    if (typeName == plain || typeName == plain + "_HalfFloat")
    {
      format.isSavedAsHalf =
        typeName != plain && isFloating(format.type) && format.kind == Kind::Numbers;
      return format;
    }
  }
  return std::nullopt;
}

Tree readOpenVdbTree(FileCursor& cursor, const TreeFormat& format, bool withValues)
{
  Tree tree{ {}, format.valueBytes(), {}, {}, cursor.at(0) };
  readRoot(cursor, format, tree);
  if (!withValues)
  {
    return tree;
  }
  locateLeaves(cursor, format, tree);
  tree.decode = [format, background = tree.background](
                  FileCursor& own, const Leaf& leaf, std::byte* values)
  {
    own.seek(leaf.position);
    if (holdsBits(format))
    {
      expandBits(format.kind == Kind::Bools ? own.take<LeafMask>() : leaf.active, values);
    }
    else
    {
      NodeValues(own, format, background, leaf.active.data(), kLeafVoxels).takeRow(values);
    }
  };
  return tree;
}

} // namespace vkern::vdb
