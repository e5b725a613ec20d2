#include "IO/Vdb/VdbOutput.h"

#include "core/Collections.h"
#include "exec/TileLoop.h"

#include <openvdb/io/Archive.h>
#include <openvdb/openvdb.h>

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

namespace vkern::vdb
{
namespace
{

constexpr Index kLeavesPerTile = 256;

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

/// io::File would not notice a full disk, and io::Stream leaves out the table of its grids.
struct Output::Archive : openvdb::io::Archive
{
  void writeTo(std::ostream& file) const { openvdb::io::Archive::write(file, grids, true); }

  openvdb::GridCPtrVec grids;
};

Output::Output(std::ostream& file, bool isNano)
  : file_(file)
{
  openvdb::initialize();
  archive_ = isNano ? nullptr : std::make_unique<Archive>();
}

Output::~Output() = default;

void Output::add(const OutputGrid& grid)
{
  const auto keep = [&](const auto& made)
  {
    if (archive_)
    {
      archive_->grids.push_back(made);
    }
    else
    {
      nanovdb::io::writeGrid(file_, toNano(*made), nanovdb::io::Codec::NONE);
    }
  };
  if (grid.components == 3)
  {
    keep(gridOf<openvdb::Vec3SGrid>(grid));
    return;
  }
  visitAmong<float, double, std::int32_t, std::int64_t>(grid.type, [&](auto zero)
    { keep(gridOf<typename openvdb::FloatGrid::ValueConverter<decltype(zero)>::Type>(grid)); });
}

void Output::finish()
{
  if (archive_)
  {
    archive_->writeTo(file_);
  }
}

} // namespace vkern::vdb
