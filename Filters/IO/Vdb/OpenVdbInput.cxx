// Parses a .vdb file down to its trees. After the file's header and metadata, each grid has a
// descriptor, its metadata, its transform, and a tree unless it shares that of another grid.

#include "IO/Vdb/OpenVdbTree.h"
#include "core/Collections.h"
#include "core/Error.h"

#include <map>

namespace vkern::vdb
{
namespace
{

constexpr std::uint64_t kMagic = 0x56444220;
constexpr std::uint32_t kOldestVersion = 222; // of OpenVDB 1.0
constexpr std::uint32_t kNewestVersion = 225; // of OpenVDB 13
constexpr Index kUuidBytes = 36;

using Vector = std::array<double, 3>;

std::string takeName(FileCursor& cursor)
{
  return cursor.takeText(cursor.take<std::uint32_t>());
}

/// Takes the name of a type, which only damage gives other characters.
std::string takeTypeName(FileCursor& cursor)
{
  std::string name = takeName(cursor);
  requireSound(!name.empty() && allOf(name, [](char each) { return each >= ' ' && each <= '~'; }),
    "the name of a type is garbled");
  return name;
}

struct Metadata
{
  std::string gridClass;
  std::map<std::string, Coord> coords;

  std::optional<Box> box(const char* lowest, const char* highest) const
  {
    return coords.count(lowest) > 0 && coords.count(highest) > 0
      ? std::optional(boxBetween(coords.at(lowest), coords.at(highest)))
      : std::nullopt;
  }
};

Metadata takeMetadata(FileCursor& cursor)
{
  Metadata metadata;
  for (auto left = cursor.take<std::uint32_t>(); left > 0; --left)
  {
    const std::string name = takeName(cursor);
    const std::string type = takeTypeName(cursor);
    const Index bytes = cursor.take<std::uint32_t>();
    if (type == "vec3i" && bytes == sizeof(Coord))
    {
      metadata.coords[name] = cursor.take<Coord>();
    }
    else if (type == "string" && name == "class")
    {
      metadata.gridClass = cursor.takeText(bytes);
    }
    else
    {
      cursor.skip(bytes);
    }
  }
  return metadata;
}

/// Returns nothing, and takes nothing, for a map of any other type.
std::optional<Transform> takeLinearMap(FileCursor& cursor, const std::string& type)
{
  Transform toWorld{};
  if (type == "AffineMap" || type == "UnitaryMap")
  {
    const auto matrix = cursor.take<std::array<double, 16>>(); // takes row vectors
    for (int entry = 0; entry < 12; ++entry)
    {
      toWorld[entry / 4][entry % 4] = matrix[entry % 4 * 4 + entry / 4];
    }
    return toWorld;
  }
  const bool doesBoth = type == "ScaleTranslateMap" || type == "UniformScaleTranslateMap";
  const bool translates = doesBoth || type == "TranslationMap";
  const bool scales = doesBoth || type == "ScaleMap" || type == "UniformScaleMap";
  if (!translates && !scales)
  {
    return std::nullopt;
  }
  const Vector origin = translates ? cursor.take<Vector>() : Vector{};
  const Vector steps = scales ? cursor.take<Vector>() : Vector{ 1, 1, 1 };
  cursor.skip(scales ? 4 * sizeof(Vector) : 0); // numbers that follow from the steps
  for (int axis = 0; axis < 3; ++axis)
  {
    toWorld[axis][axis] = steps[axis];
    toWorld[axis][3] = origin[axis];
  }
  return toWorld;
}

/// Returns whether the cursor could pass the transform.
bool takeTransform(FileCursor& cursor, GridHeader& grid)
{
  const std::string type = takeTypeName(cursor);
  if (const std::optional<Transform> toWorld = takeLinearMap(cursor, type))
  {
    grid.toWorld = *toWorld;
    return true;
  }
  if (type != "NonlinearFrustumMap")
  {
    grid.obstacle = "has a transform of the unknown type '" + type + "'";
    return false;
  }
  grid.obstacle = "has a frustum transform, which no image can have. Resample it to cubic voxels, "
                  "as Houdini's VDB Resample does";
  cursor.skip(2 * sizeof(Vector) + 2 * sizeof(double)); // the box, the taper and the depth
  return takeLinearMap(cursor, takeTypeName(cursor)).has_value();
}

void takeCompression(FileCursor& cursor, TreeFormat& format)
{
  constexpr std::uint32_t kZip = 1;
  constexpr std::uint32_t kActiveMask = 2;
  constexpr std::uint32_t kBlosc = 4;
  const auto flags = cursor.take<std::uint32_t>();
  requireSound(flags <= (kZip | kActiveMask | kBlosc), "a grid has an unknown compression");
  format.codec = flags & kBlosc ? Codec::Blosc : flags & kZip ? Codec::Zip : Codec::None;
  format.omitsInactive = (flags & kActiveMask) != 0;
}

class OpenVdbInput : public Input
{
public:
  explicit OpenVdbInput(const std::shared_ptr<const InputFile>& file)
    : bytes_(file, { 0, file->bytes() })
  {
    FileCursor cursor = bytes_.at(sizeof kMagic);
    const auto version = cursor.take<std::uint32_t>();
    if (version < kOldestVersion || version > kNewestVersion)
    {
      throw InputError("it has version " + std::to_string(version) +
        " of OpenVDB's format, but this reader knows 222 to 225. Save it with OpenVDB 1 to 13");
    }
    cursor.skip(2 * sizeof(std::uint32_t)); // the version of the library
    hasOffsets_ = cursor.take<std::uint8_t>() != 0;
    cursor.skip(kUuidBytes);
    takeMetadata(cursor);
    for (auto left = cursor.take<std::uint32_t>(); left > 0; --left)
    {
      takeGrid(cursor, *file);
    }
  }

  Tree readTree(std::size_t grid, bool withValues) const override
  {
    const StoredTree& stored = trees_[grid];
    FileCursor cursor = bytes_.at(stored.position);
    Tree tree = readOpenVdbTree(cursor, stored.format, withValues);
    requireSound(!withValues || cursor.position() == stored.end, "a grid ends in the wrong place");
    return tree;
  }

private:
  struct StoredTree
  {
    TreeFormat format;
    Index position = 0;
    Index end = 0;
  };

  void takeGrid(FileCursor& cursor, const InputFile& file)
  {
    const std::string uniqueName = takeName(cursor);
    const std::string type = takeTypeName(cursor);
    const std::string parent = takeName(cursor);
    const auto [first, values, end] = cursor.take<std::array<Index, 3>>();
    if (hasOffsets_)
    {
      requireSound(first == cursor.position() && end > first,
        "a grid has no place in it, as if it was still being written");
      requireWhole(file, end);
    }

    const std::optional<TreeFormat> format = treeFormatOf(type);
    StoredTree tree{ format.value_or(TreeFormat()) };
    takeCompression(cursor, tree.format);
    const Metadata metadata = takeMetadata(cursor);
    GridHeader grid;
    grid.name = uniqueName.substr(0, uniqueName.find('\x1e')); // a number follows that separator
    grid.type = tree.format.type;
    grid.components = tree.format.components;
    grid.isLevelSet = metadata.gridClass == "level set";
    grid.isStaggered = metadata.gridClass == "staggered";
    grid.bounds = metadata.box("file_bbox_min", "file_bbox_max");
    grid.imageExtent = metadata.box(kExtentMin, kExtentMax).value_or(Box());
    const bool isAtTree = takeTransform(cursor, grid);
    if (!format)
    {
      grid.obstacle = type.rfind("Tree_pt", 0) == 0
        ? "holds points, and no voxels. Rasterize them first"
        : "has the type '" + type + "', which this reader does not know. Convert it to floats";
    }

    tree.position = cursor.position();
    if (hasOffsets_)
    {
      cursor.seek(end);
    }
    else if (!isAtTree || !format)
    {
      throw InputError("it was written as a stream, in which no grid can be passed over, and '" +
        grid.name + "' " + grid.obstacle);
    }
    else if (parent.empty())
    {
      readOpenVdbTree(cursor, tree.format, true);
    }
    tree.end = cursor.position();
    if (!parent.empty())
    {
      const auto owner = owners_.find(parent);
      requireSound(owner != owners_.end(), "a grid shares the tree of one that is absent");
      tree = trees_[owner->second];
      requireSound(tree.format.type == grid.type && tree.format.components == grid.components,
        "a grid shares a tree of another type");
    }
    owners_.emplace(uniqueName, grids_.size());
    grids_.push_back(grid);
    trees_.push_back(tree);
  }

  FileCursor bytes_;
  bool hasOffsets_ = false;
  std::vector<StoredTree> trees_;
  std::map<std::string, std::size_t> owners_;
};

} // namespace

std::unique_ptr<Input> openOpenVdb(const std::shared_ptr<const InputFile>& file)
{
  std::uint64_t magic = 0;
  file->read(0, &magic, sizeof magic);
  return magic == kMagic ? std::make_unique<OpenVdbInput>(file) : nullptr;
}

} // namespace vkern::vdb
