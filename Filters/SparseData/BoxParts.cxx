#include "SparseData/BoxParts.h"

#include "Grid/SharedFacePoints.h"
#include "SparseData/SharedBlocks.h"
#include "SparseData/SparseVolume.h"
#include "core/Overlaps.h"
#include "sparse/MapOperations.h"

#include <set>

namespace vkern
{
namespace
{

constexpr Index kWorkPerTile = 1 << 16;

Box pointsOf(const OwnedPiece& piece)
{
  return { piece.all.origin, sizeOf(piece.grid, false) };
}

Index3 lastOf(const Box& box)
{
  return { box.end(0) - 1, box.end(1) - 1, box.end(2) - 1 };
}

/// One for each piece that has a map, each cut to its own grid.
std::vector<BoxPart> partsOf(const BlockOwnership& ownership, Maps maps)
{
  keepOwnedParts(maps, ownership, ownership.foreignBits());
  std::vector<BoxPart> parts;
  for (std::size_t index = 0; index < maps.size(); ++index)
  {
    if (std::optional<sparse::BlockMap>& map = maps[index])
    {
      const OwnedPiece& piece = ownership.pieces[index];
      BoxPart& part = parts.emplace_back(BoxPart{ std::move(*map), GridPoints(piece.grid),
        pointsOf(piece), piece.owned, piece.all, lastOf(pointsOf(piece)) });
      part.runs = mapped(part.map.topology.runsOf(kWorkPerTile),
        [](const sparse::Span& blocks) { return BlockRun{ blocks }; });
    }
  }
  return parts;
}

void findFarPoints(
  std::vector<BoxPart>& parts, const BlockOwnership& ownership, const DistributedBlocks& grids)
{
  std::set<Index3> missing;
  for (const BoxPart& part : parts)
  {
    const std::vector<Index3> steps = part.points.cornerSteps();
    for (Index block = 0; block < part.map.topology.blocks(); ++block)
    {
      const Box box = part.boxOf(block);
      for (const Index3& step : steps)
      {
        if (const Index3 corner = part.cornerOf(box, step); !holds(part.ownPoints, corner))
        {
          missing.insert(corner);
        }
      }
    }
  }
  const std::vector<Index3> wanted =
    grids.ranks().allGatherV(std::vector(missing.begin(), missing.end()));
  std::vector<SurfacePoint> points(wanted.size());
  for (const auto& [point, index] :
    overlapsBetween(mapped(wanted, [](const Index3& corner) { return Box{ corner, { 1, 1, 1 } }; }),
      mapped(ownership.pieces, pointsOf)))
  {
    const OwnedPiece& piece = ownership.pieces[index];
    points[point] = { index,
      plus(minus(wanted[point], piece.all.origin), boxOf(extentOf(piece.grid)).origin) };
  }
  const auto found = std::make_shared<std::map<Index3, std::array<double, 3>>>();
  auto position = wanted.begin();
  for (const Spot& spot : spotsAt(grids, points))
  {
    found->emplace(*position++, spot.point);
  }
  for (BoxPart& part : parts)
  {
    part.farPoints = found;
  }
}

/// Has the parts give the boxes that the one grid would, which they tile.
void drawAsOne(std::vector<BoxPart>& parts, const BlockOwnership& ownership, const Box& whole,
  const DistributedBlocks& grids)
{
  const Index3 size = sizeOf(grids.front(), false);
  const Index3 beyond =
    perAxis([&](int axis) -> Index { return ownership.isOfCells && size[axis] > 1; });
  for (BoxPart& part : parts)
  {
    part.domain = whole;
    part.lastPoint = plus(lastOf(whole), beyond);
  }
  joinSharedBlocks(parts, ownership);
  const auto isImage = [](vtkDataSet* grid) { return grid->IsA("vtkImageData"); };
  if (!allOf(grids, isImage))
  {
    findFarPoints(parts, ownership, grids);
  }
}

} // namespace

Index BlockRun::boxCount() const
{
  return blocks.count() -
    (joined ? std::count(joined->counts.begin(), joined->counts.end(), 0) : 0);
}

Box BoxPart::boxOf(Index block) const
{
  const sparse::BlockLayout& layout = map.topology.layout;
  const Index side = layout.side();
  return Box{ layout.cornerOf(map.topology.keys.data()[block]), { side, side, side } }.intersection(
    domain);
}

BlockFigures BoxPart::figuresOf(const sparse::Span& blocks, Stage& stage) const
{
  BlockFigures figures;
  figures.counts.reserve(blocks.count());
  for (Index block = blocks.first; block < blocks.end; ++block)
  {
    figures.counts.push_back(static_cast<int>(map.topology.placesOf({ block, block + 1 }).count()));
  }
  for (const sparse::Channel& channel : map.channels)
  {
    sparse::SparseArray(map.topology, channel)
      .findRanges(blocks, stage, figures.ranges.emplace_back(blocks.count()).data());
  }
  return figures;
}

Index3 BoxPart::cornerOf(const Box& box, const Index3& step) const
{
  const auto on = [&](int axis)
  { return std::min(box.origin[axis] + step[axis] * box.size[axis], lastPoint[axis]); };
  return { on(0), on(1), on(2) };
}

std::array<double, 3> BoxPart::pointAt(const Index3& position) const
{
  return farPoints && !holds(ownPoints, position) ? farPoints->at(position)
                                                  : points.at(minus(position, ownPoints.origin));
}

std::vector<BoxPart> boxPartsOf(
  vtkDataObject* volume, const DistributedBlocks& all, Backend backend)
{
  std::vector<BoxPart> parts;
  for (const bool ofCells : { false, true })
  {
    const DistributedBlocks grids = sparseAmong(all, ofCells);
    if (grids.empty())
    {
      continue;
    }
    const BlockOwnership ownership = ownershipOf(volume, grids, ofCells);
    const Maps maps = mapsOf(ownership, backend);
    std::vector<BoxPart> own = partsOf(ownership, maps);
    if (grids.size() > 1 && ownership.whole && areAlike(ownership, maps))
    {
      drawAsOne(own, ownership, *ownership.whole, grids);
    }
    std::move(own.begin(), own.end(), std::back_inserter(parts));
  }
  return parts;
}

} // namespace vkern
