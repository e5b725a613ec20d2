#include "BoxParts.h"

#include "SparseVolume.h"
#include "Surfaces.h"
#include "runtime/Overlaps.h"
#include "sparse/MapOperations.h"

#include <set>

namespace vkern
{
namespace
{

using Maps = std::vector<std::optional<sparse::BlockMap>>;

Box pointsOf(const LatticePiece& piece)
{
  return { piece.all.origin, sizeOf(piece.grid, false) };
}

BoxPart partOf(sparse::BlockMap map, const LatticePiece& piece, const Box& reach)
{
  return { std::move(map), GridPoints(piece.grid), pointsOf(piece),
    sparse::minus(sparse::plus(reach.origin, reach.size), { 1, 1, 1 }) };
}

/// Zero unless all pieces have the same sparse arrays, in blocks of one size.
int commonSideOf(const Lattice& lattice, const Maps& maps)
{
  std::vector<std::string> kinds;
  for (std::size_t index = 0; index < maps.size(); ++index)
  {
    if (const std::optional<sparse::BlockMap>& map = maps[index]; lattice.pieces[index].isHere())
    {
      const int side = map ? map->topology.layout.side() : 0;
      std::string& kind = kinds.emplace_back(1, static_cast<char>(side));
      for (std::size_t channel = 0; map && channel < map->channels.size(); ++channel)
      {
        const sparse::Format& format = map->channels[channel].format;
        kind += format.name + '\0' + static_cast<char>(format.type) +
          std::to_string(format.components) + '\0';
      }
    }
  }
  kinds = lattice.ranks.joined(kinds);
  return std::equal(kinds.begin() + 1, kinds.end(), kinds.begin()) ? kinds.front().front() : 0;
}

/// The blocks that start in `box`, and those of them that also end there.
std::pair<Box, Box> blocksFrom(const Box& box, const Box& whole, Index side)
{
  Box started;
  Box ended;
  for (int axis = 0; axis < 3; ++axis)
  {
    const auto up = [&](Index place)
    {
      return place == whole.origin[axis] ? place
                                         : std::min((place + side - 1) & -side, whole.end(axis));
    };
    const Index first = up(box.origin[axis]);
    const Index lastEnd = box.end(axis) == whole.end(axis) ? box.end(axis) : box.end(axis) & -side;
    started = started.between(axis, first, up(box.end(axis)));
    ended = ended.between(axis, first, std::max(first, lastEnd));
  }
  return { started, ended };
}

void findFarPoints(std::vector<BoxPart>& parts, const Lattice& lattice, const Grids& grids)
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
        if (const Index3 corner = part.cornerOf(box, step); !sparse::holds(part.ownPoints, corner))
        {
          missing.insert(corner);
        }
      }
    }
  }
  const std::vector<Index3> wanted =
    grids.ranks().joined(std::vector(missing.begin(), missing.end()));
  std::vector<SurfacePoint> points(wanted.size());
  for (const auto& [point, index] : overlapsBetween(
         boxesOf(wanted, [](const Index3& corner) { return Box{ corner, { 1, 1, 1 } }; }),
         boxesOf(lattice.pieces, pointsOf)))
  {
    const LatticePiece& piece = lattice.pieces[index];
    points[point] = { index,
      sparse::plus(
        sparse::minus(wanted[point], piece.all.origin), boxOf(extentOf(piece.grid)).origin) };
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

std::vector<BoxPart> wholeBlocksOf(
  const Lattice& lattice, const Box& whole, const Grids& grids, const Maps& maps, int side)
{
  Box reach = whole;
  for (int axis = 0; axis < 3; ++axis)
  {
    reach.size[axis] += lattice.isOfCells && sizeOf(grids.front(), false)[axis] > 1;
  }
  std::vector<BoxPart> parts;
  std::vector<sparse::HeldMap> held;
  std::vector<Place> rims;
  std::vector<const LatticePiece*> pieceOfRim;
  for (std::size_t index = 0; index < maps.size(); ++index)
  {
    const LatticePiece& piece = lattice.pieces[index];
    std::optional<sparse::BlockMap> map = maps[index];
    if (map && piece.ghosts)
    {
      map = heldPartOf(map, piece, lattice.foreignBits()).map;
    }
    for (const Box& box : piece.owned)
    {
      held.push_back({ { box, rankOf(piece.grid) }, map });
      const auto [started, ended] = blocksFrom(box, whole, side);
      if (map && !ended.isEmpty())
      {
        parts.push_back(partOf(relay(*map, within(map->topology, ended)), piece, reach));
      }
      for (const Box& rim : started.isEmpty() ? std::vector<Box>() : without({ started }, ended))
      {
        rims.push_back({ rim, rankOf(piece.grid) });
        pieceOfRim.push_back(&piece);
      }
    }
  }
  const Maps found = fetch(held, rims, lattice.ranks);
  for (std::size_t rim = 0; rim < rims.size(); ++rim)
  {
    if (const std::optional<sparse::BlockMap>& map = found[rim]; map && map->topology.voxels > 0)
    {
      parts.push_back(partOf(*map, *pieceOfRim[rim], reach));
    }
  }
  const auto isImage = [](vtkDataSet* grid) { return grid->IsA("vtkImageData"); };
  if (!std::all_of(grids.begin(), grids.end(), isImage))
  {
    findFarPoints(parts, lattice, grids);
  }
  return parts;
}

} // namespace

Box BoxPart::boxOf(Index block) const
{
  const sparse::BlockLayout& layout = map.topology.layout;
  const Index side = layout.side();
  return Box{ layout.cornerOf(map.topology.keys.data()[block]), { side, side, side } }.within(
    layout.domain);
}

Index3 BoxPart::cornerOf(const Box& box, const Index3& step) const
{
  const auto on = [&](int axis)
  { return std::min(box.origin[axis] + step[axis] * box.size[axis], lastPoint[axis]); };
  return { on(0), on(1), on(2) };
}

std::array<double, 3> BoxPart::pointAt(const Index3& position) const
{
  return farPoints && !sparse::holds(ownPoints, position)
    ? farPoints->at(position)
    : points.at(sparse::minus(position, ownPoints.origin));
}

std::vector<BoxPart> boxPartsOf(vtkDataObject* volume, const Grids& grids, Backend backend)
{
  std::vector<BoxPart> parts;
  for (const bool ofCells : { false, true })
  {
    if (!haveArrays(grids, ofCells))
    {
      continue;
    }
    const Lattice lattice = latticeOf(volume, grids, ofCells);
    Maps maps;
    maps.reserve(lattice.pieces.size());
    for (const LatticePiece& piece : lattice.pieces)
    {
      maps.push_back(mapOf(piece, ofCells, backend));
    }
    if (const int side = grids.size() > 1 ? commonSideOf(lattice, maps) : 0;
      side > 0 && lattice.whole)
    {
      const std::vector<BoxPart> own = wholeBlocksOf(lattice, *lattice.whole, grids, maps, side);
      parts.insert(parts.end(), own.begin(), own.end());
      continue;
    }
    for (std::size_t index = 0; index < maps.size(); ++index)
    {
      const LatticePiece& piece = lattice.pieces[index];
      if (const auto map = heldPartOf(maps[index], piece, lattice.foreignBits()).map)
      {
        parts.push_back(partOf(*map, piece, pointsOf(piece)));
      }
    }
  }
  return parts;
}

} // namespace vkern
