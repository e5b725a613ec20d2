// Parses a .nvdb file down to its trees. The file is a row of segments, each with a header, an
// entry for each of its grids, and then those grids. It may also be just grids, as they lie in
// memory.

#include "Arrays/MemoryLimit.h"
#include "IO/Vdb/Decompression.h"
#include "IO/Vdb/NanoVdbTree.h"
#include "core/Error.h"

namespace vkern::vdb
{
namespace
{

constexpr std::uint32_t kMajorVersion = 32;

// These are offsets in a grid's header.
constexpr Index kGridVersion = 16;
constexpr Index kGridFlags = 20;
constexpr Index kGridBytes = 32;
constexpr Index kGridName = 40;
constexpr Index kGridMatrix = 384;
constexpr Index kGridOrigin = 528;
constexpr Index kGridClass = 632;
constexpr Index kGridHeaderBytes = 672;

// These are offsets in a segment's entry for a grid.
constexpr Index kEntryNameBytes = 136;
constexpr Index kEntryBytes = 176;

/// The last character tells a grid from a segment, but only in later releases.
bool takeMagic(FileCursor& cursor)
{
  return cursor.takeText(sizeof(std::uint64_t)).rfind("NanoVDB", 0) == 0;
}

std::uint32_t majorVersionAt(FileCursor& cursor, Index position)
{
  return cursor.takeAt<std::uint32_t>(position) >> 21;
}

struct StoredGrid
{
  std::string name;
  FileRange range;
  Index bytes = 0; // after decompression
  Codec codec = Codec::None;
  NanoFormat format{};
};

/// A grid is one zlib stream, or Blosc streams of 1 GiB each. Each follows its length.
Storage<std::byte> decompressed(FileCursor cursor, const StoredGrid& stored)
{
  constexpr Index kHighestRatio = 1100; // zlib reaches 1032, and Blosc's LZ4 far less
  requireSound(
    stored.bytes / kHighestRatio <= stored.range.count, "a grid is too large for its stream");
  requireMemory("grid '" + stored.name + "' decompresses to", static_cast<double>(stored.bytes),
    "Save it without compression, so that it can be read piece by piece");
  const Storage<std::byte> grid(Space::Host, stored.bytes);
  const Index most = stored.codec == Codec::Blosc ? Index{ 1 } << 30 : stored.bytes;
  for (Index first = 0; first < stored.bytes; first += most)
  {
    const auto length = cursor.take<Index>();
    decompress(stored.codec, cursor.takeBytes(length), length, grid.data() + first,
      std::min(most, stored.bytes - first));
  }
  return grid;
}

class NanoVdbInput : public Input
{
public:
  explicit NanoVdbInput(std::shared_ptr<const InputFile> file)
    : file_(std::move(file))
  {
    FileCursor cursor(file_, { 0, file_->bytes() });
    while (cursor.position() < cursor.size())
    {
      const Index first = cursor.position();
      requireSound(takeMagic(cursor), "something other than a grid follows a grid");
      // Where a segment has the size of its first grid, a grid has its version and flags.
      const bool isBare = majorVersionAt(cursor, first + kGridVersion) == kMajorVersion &&
        cursor.take<std::uint32_t>() != 0;
      cursor.seek(isBare ? addBareGrid(cursor, first) : addSegment(cursor, first));
    }
  }

  Tree readTree(std::size_t grid, bool /*withValues*/) const override
  {
    return readNanoVdbTree(bytesOf(stored_[grid]), stored_[grid].format);
  }

private:
  FileCursor bytesOf(const StoredGrid& stored) const
  {
    const FileCursor cursor(file_, stored.range);
    return stored.codec == Codec::None ? cursor : FileCursor(decompressed(cursor, stored));
  }

  // These return the position after what they have added.

  Index addBareGrid(FileCursor& cursor, Index first)
  {
    const auto bytes = cursor.takeAt<Index>(first + kGridBytes);
    cursor.seek(first + kGridName);
    return add({ cursor.takeText(256), { first, bytes }, bytes });
  }

  Index addSegment(FileCursor& cursor, Index first)
  {
    if (const std::uint32_t version = majorVersionAt(cursor, first + 8); version != kMajorVersion)
    {
      throw InputError("it has version " + std::to_string(version) +
        " of NanoVDB's format, but this reader knows only 32. Convert it to .vdb with the "
        "nanovdb_convert of the release that wrote it");
    }
    const auto [count, codec] = cursor.take<std::array<std::uint16_t, 2>>();
    requireSound(codec <= static_cast<int>(Codec::Blosc), "a grid has an unknown compression");
    std::vector<StoredGrid> entries;
    while (entries.size() < count)
    {
      const Index entry = cursor.position();
      const auto [bytes, storedBytes] = cursor.take<std::array<Index, 2>>();
      const auto nameBytes = cursor.takeAt<std::uint32_t>(entry + kEntryNameBytes);
      cursor.seek(entry + kEntryBytes);
      entries.push_back(
        { cursor.takeText(nameBytes), { 0, storedBytes }, bytes, static_cast<Codec>(codec) });
    }
    Index next = cursor.position();
    for (StoredGrid& entry : entries)
    {
      entry.range.first = next;
      next = add(entry);
    }
    return next;
  }

  Index add(StoredGrid stored)
  {
    requireSound(stored.bytes >= kGridHeaderBytes && stored.range.count > 0 &&
        stored.range.count <= INT64_MAX - stored.range.first,
      "a grid has an impossible size");
    const Index end = stored.range.first + stored.range.count;
    requireWhole(*file_, end);
    FileCursor cursor = bytesOf(stored);
    requireSound(takeMagic(cursor), "a grid does not begin where it should");

    GridHeader grid;
    grid.name = stored.name;
    const auto matrix = cursor.takeAt<std::array<std::array<double, 3>, 3>>(kGridMatrix);
    const auto origin = cursor.takeAt<std::array<double, 3>>(kGridOrigin);
    for (int row = 0; row < 3; ++row)
    {
      grid.toWorld[row] = { matrix[row][0], matrix[row][1], matrix[row][2], origin[row] };
    }
    enum GridClass : std::uint8_t
    {
      kLevelSet = 1,
      kStaggered = 3,
      kPointIndex = 4,
      kPointData = 5
    };
    const auto [gridClass, type] = cursor.takeAt<std::array<std::uint32_t, 2>>(kGridClass);
    const std::optional<NanoFormat> format = nanoFormatOf(type);
    if (gridClass == kPointIndex || gridClass == kPointData)
    {
      grid.obstacle = "holds points, and no voxels. Rasterize them first";
    }
    else if (!format)
    {
      grid.obstacle = "has NanoVDB's type " + std::to_string(type) +
        ", such as an index grid, which this reader does not know. Convert it to floats";
    }
    stored.format = format.value_or(NanoFormat());
    grid.type = stored.format.type;
    grid.components = stored.format.components;
    grid.isLevelSet = gridClass == kLevelSet;
    grid.isStaggered = gridClass == kStaggered;
    constexpr std::uint32_t kHasBounds = 2;
    if (cursor.takeAt<std::uint32_t>(kGridFlags) & kHasBounds)
    {
      grid.bounds = recordedBoundsOf(cursor);
    }
    grids_.push_back(grid);
    stored_.push_back(stored);
    return end;
  }

  std::shared_ptr<const InputFile> file_;
  std::vector<StoredGrid> stored_;
};

} // namespace

std::unique_ptr<Input> openNanoVdb(const std::shared_ptr<const InputFile>& file)
{
  FileCursor cursor(file, { 0, sizeof(std::uint64_t) });
  return takeMagic(cursor) ? std::make_unique<NanoVdbInput>(file) : nullptr;
}

} // namespace vkern::vdb
