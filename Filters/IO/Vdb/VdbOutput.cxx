#include "IO/Vdb/VdbOutput.h"

#include "core/Collections.h"
#include "exec/TileLoop.h"

#include <openvdb/io/Archive.h>
#include <openvdb/io/GridDescriptor.h>
#include <openvdb/openvdb.h>

#define NANOVDB_USE_TBB // or it would use half of the cores
#if OPENVDB_LIBRARY_MAJOR_VERSION_NUMBER >= 11
#define NANOVDB_USE_OPENVDB
#endif
#if __has_include(<nanovdb/tools/CreateNanoGrid.h>)
#include <nanovdb/io/IO.h>
#include <nanovdb/tools/CreateNanoGrid.h>
#elif __has_include(<nanovdb/util/CreateNanoGrid.h>)
#include <nanovdb/util/CreateNanoGrid.h>
#include <nanovdb/util/IO.h>
#else
#include <nanovdb/util/IO.h>
#include <nanovdb/util/OpenToNanoVDB.h>
#endif

#include <cstring>
#include <set>
#include <sstream>

namespace vkern::vdb
{
namespace
{

constexpr Index kLeavesPerTile = 64;
constexpr Index kLeavesPerBatch = 256 * kLeavesPerTile;

template <class Grid>
auto toNano(const Grid& grid)
{
#if __has_include(<nanovdb/tools/CreateNanoGrid.h>)
  return nanovdb::tools::createNanoGrid(grid);
#elif __has_include(<nanovdb/util/CreateNanoGrid.h>)
  return nanovdb::createNanoGrid(grid);
#else
  return nanovdb::openToNanoVDB(grid);
#endif
}

openvdb::Vec3i vectorOf(const Index3& voxel)
{
  return { static_cast<int>(voxel[0]), static_cast<int>(voxel[1]), static_cast<int>(voxel[2]) };
}

/// Some of OpenVDB's tools take only the simplest kind of map. Its own simplify() compares with
/// absolute tolerances, which small voxels pass wrongly.
openvdb::math::MapBase::Ptr mapOf(const Transform& toWorld)
{
  const auto& [x, y, z] = toWorld;
  const openvdb::Vec3d origin(x[3], y[3], z[3]);
  if (isDiagonal(toWorld) && x[0] == y[1] && x[0] == z[2])
  {
    return std::make_shared<openvdb::math::UniformScaleTranslateMap>(x[0], origin);
  }
  if (isDiagonal(toWorld))
  {
    return std::make_shared<openvdb::math::ScaleTranslateMap>(
      openvdb::Vec3d(x[0], y[1], z[2]), origin);
  }
  openvdb::Mat4d matrix = openvdb::Mat4d::identity(); // takes row vectors
  for (int entry = 0; entry < 12; ++entry)
  {
    matrix(entry % 4, entry / 4) = toWorld[entry / 4][entry % 4];
  }
  return std::make_shared<openvdb::math::AffineMap>(matrix);
}

void describe(const OutputGrid& given, openvdb::GridBase& grid)
{
  grid.setName(given.name);
  grid.setTransform(std::make_shared<openvdb::math::Transform>(mapOf(given.toWorld)));
  // A fog volume is empty wherever it is inactive.
  if (isFloating(given.type) && given.components == 1 &&
    allOf(given.background, [](std::byte byte) { return byte == std::byte{}; }))
  {
    grid.setGridClass(openvdb::GRID_FOG_VOLUME);
  }
  const Index3 last = minus(plus(given.extent.origin, given.extent.size), { 1, 1, 1 });
  grid.insertMeta(kExtentMin, openvdb::Vec3IMetadata(vectorOf(given.extent.origin)));
  grid.insertMeta(kExtentMax, openvdb::Vec3IMetadata(vectorOf(last)));
}

template <class Grid>
typename Grid::Ptr gridOf(const OutputGrid& given)
{
  using Leaf = typename Grid::TreeType::LeafNodeType;
  typename Grid::ValueType background;
  std::memcpy(static_cast<void*>(&background), given.background.data(), sizeof background);
  std::vector<std::unique_ptr<Leaf>> leaves(given.corners.size());
  forEachRange(Backend::Cpu, static_cast<Index>(leaves.size()), kLeavesPerTile, {},
    [&](Index first, Index end, Stage& /*stage*/)
    {
      for (Index place = first; place < end; ++place)
      {
        const Index3& corner = given.corners[place];
        auto leaf = std::make_unique<Leaf>(openvdb::Coord(vectorOf(corner)), background);
        LeafMask active{};
        given.fillLeaf(corner, active, leaf->buffer().data());
        for (unsigned word = 0; word < active.size(); ++word)
        {
          leaf->getValueMask().template getWord<openvdb::Index64>(word) = active[word];
        }
        leaves[place] = leaf->isEmpty() ? nullptr : std::move(leaf);
      }
    });
  typename Grid::Ptr grid = Grid::create(background);
  for (std::unique_ptr<Leaf>& leaf : leaves)
  {
    if (leaf)
    {
      grid->tree().addLeaf(leaf.release());
    }
  }
  describe(given, *grid);
  return grid;
}

} // namespace

/// Writes a file with the steps of io::Archive::write(). That would need all trees at once, and
/// would compress each leaf twice: once to record its size, and once on a single core.
class Output::Archive : public openvdb::io::Archive
{
public:
  explicit Archive(std::ostream& file)
    : file_(file)
  {
    writeHeader(file_, true);
    openvdb::MetaMap().writeMeta(file_);
    countPosition_ = file_.tellp();
    writeCount();
  }

  template <class Grid>
  void add(Grid& grid)
  {
    std::vector<const typename Grid::TreeType::LeafNodeType*> leaves;
    for (auto leaf = grid.tree().cbeginLeaf(); leaf; ++leaf)
    {
      leaves.push_back(leaf.getLeaf());
    }
    add(grid, static_cast<Index>(leaves.size()),
      [&](Index leaf, std::ostream& stream) { leaves[leaf]->writeBuffers(stream); });
  }

private:
  using LeafWriter = std::function<void(Index leaf, std::ostream& stream)>;

  void add(openvdb::GridBase& grid, Index leaves, const LeafWriter& writeLeaf)
  {
    using openvdb::io::GridDescriptor;
    const std::string name = grid.getName();
    const auto repeats = static_cast<int>(names_.count(name));
    names_.insert(name);
    GridDescriptor descriptor(
      repeats > 0 || name.empty() ? GridDescriptor::addSuffix(name, repeats) : name, grid.type());
    descriptor.writeHeader(file_);
    const std::streampos offsets = file_.tellp();
    descriptor.writeStreamPos(file_);

    descriptor.setGridPos(file_.tellp());
    setGridCompression(file_, grid);
    grid.addStatsMetadata();
    grid.writeMeta(file_);
    grid.writeTransform(file_);
    grid.writeTopology(file_);
    descriptor.setBlockPos(file_.tellp());
    writeLeaves(leaves, writeLeaf);
    descriptor.setEndPos(file_.tellp());

    descriptor.writeStreamPos(file_.seekp(offsets));
    writeCount();
  }

  void writeCount()
  {
    const auto count = static_cast<std::int32_t>(names_.size());
    file_.seekp(countPosition_).write(reinterpret_cast<const char*>(&count), sizeof count);
    file_.seekp(0, std::ios::end);
  }

  void writeLeaves(Index leaves, const LeafWriter& writeLeaf)
  {
    const std::uint32_t flags = openvdb::io::getDataCompression(file_);
    const void* background = openvdb::io::getGridBackgroundValuePtr(file_);
    for (Index done = 0; done < leaves && file_; done += kLeavesPerBatch)
    {
      const Index count = std::min(kLeavesPerBatch, leaves - done);
      std::vector<std::stringstream> parts(ceilDiv(count, kLeavesPerTile));
      forEachRange(Backend::Cpu, count, kLeavesPerTile, {},
        [&](Index first, Index end, Stage& /*stage*/)
        {
          std::stringstream& part = parts[first / kLeavesPerTile];
          part.exceptions(std::ios::badbit); // or it would hide a lack of memory
          openvdb::io::setDataCompression(part, flags);
          openvdb::io::setGridBackgroundValuePtr(part, background);
          for (Index leaf = first; leaf < end; ++leaf)
          {
            writeLeaf(done + leaf, part);
          }
        });
      for (const std::stringstream& part : parts)
      {
        const std::string bytes = part.str();
        file_.write(bytes.data(), static_cast<std::streamsize>(bytes.size()));
      }
    }
  }

  std::ostream& file_;
  std::streampos countPosition_;
  std::multiset<std::string> names_;
};

Output::Output(std::ostream& file, bool isNano)
  : file_(file)
{
  openvdb::initialize();
  archive_ = isNano ? nullptr : std::make_unique<Archive>(file);
}

Output::~Output() = default;

void Output::add(const OutputGrid& grid)
{
  const auto write = [&](const auto& made)
  {
    if (archive_)
    {
      archive_->add(*made);
    }
    else
    {
      nanovdb::io::writeGrid(file_, toNano(*made), nanovdb::io::Codec::NONE);
    }
  };
  if (grid.components == 3)
  {
    write(gridOf<openvdb::Vec3SGrid>(grid));
    return;
  }
  visitAmong<float, double, std::int32_t, std::int64_t>(grid.type, [&](auto zero)
    { write(gridOf<typename openvdb::FloatGrid::ValueConverter<decltype(zero)>::Type>(grid)); });
}

} // namespace vkern::vdb
