#include "Viewing/SurfaceGrids.h"

#include "Arrays/DeviceCache.h"
#include "Grid/GridPoints.h"
#include "Viewing/Downsampling.h"
#include "core/Error.h"
#include "core/Overlaps.h"

#include <vtkImageData.h>
#include <vtkMatrix4x4.h>

#include <cmath>
#include <set>

namespace vkern
{
namespace
{

Index3 cellCountsOf(const Index3& points)
{
  return perAxis([&](int axis) { return std::max<Index>(points[axis] - 1, 1); });
}

std::vector<double> coordinatesIn(vtkDataArray* array, Index count)
{
  const auto all = generated(count, [&](Index index) { return array->GetComponent(index, 0); });
  if (!allOf(all, [](double value) { return std::isfinite(value); }) ||
    !(std::is_sorted(all.begin(), all.end()) || std::is_sorted(all.rbegin(), all.rend())))
  {
    throw InputError("The coordinates of a rectilinear grid must rise or fall along each axis. "
                     "Apply Rectilinear Data To Point Set first.");
  }
  return all;
}

/// Returns the grid's size and where its points lie, without the points of a curvilinear one.
contour::Grid geometryFor(vtkDataSet* outline)
{
  contour::Grid grid{ sizeOf(outline, false) };
  if (auto* image = vtkImageData::SafeDownCast(outline))
  {
    const int* extent = image->GetExtent();
    image->TransformIndexToPhysicalPoint(extent[0], extent[2], extent[4], grid.origin.data());
    for (int entry = 0; entry < 9; ++entry)
    {
      grid.axes[entry / 3][entry % 3] =
        image->GetIndexToPhysicalMatrix()->GetElement(entry % 3, entry / 3);
    }
  }
  else if (outline->IsA("vtkRectilinearGrid"))
  {
    const GridPoints checked(outline); // It throws unless the grid has all its coordinates.
    grid.coordinates =
      perAxis([&](int axis) { return coordinatesIn(geometryOf(outline)[axis], grid.size[axis]); });
  }
  return grid;
}

void moveToCellCentres(contour::Grid& grid)
{
  for (const int axis : indicesWhere(3, [&](int axis) { return grid.size[axis] > 1; }))
  {
    std::vector<double>& own = grid.coordinates[axis];
    --grid.size[axis];
    if (own.empty())
    {
      grid.origin =
        perAxis([&](int each) { return grid.origin[each] + grid.axes[axis][each] / 2; });
    }
    else
    {
      own =
        generated(grid.size[axis], [&](Index cell) { return own[cell] / 2 + own[cell + 1] / 2; });
    }
  }
}

/// Tells whether floats could misplace a point by more than 1/256 of a cell.
bool needsDoubles(const contour::Grid& grid)
{
  if (grid.positions)
  {
    return grid.positions->values.shape().type == ScalarType::Float64;
  }
  const auto lengthOf = [](const contour::Double3& vector)
  { return std::hypot(vector[0], vector[1], vector[2]); };
  double farthest = lengthOf(grid.origin);
  double shortest = std::numeric_limits<double>::infinity();
  for (int axis = 0; axis < 3; ++axis)
  {
    const std::vector<double>& own = grid.coordinates[axis];
    const double unit = lengthOf(grid.axes[axis]);
    farthest = std::max(farthest,
      own.empty() ? unit * static_cast<double>(grid.size[axis] - 1)
                  : std::max(std::abs(own.front()), std::abs(own.back())));
    shortest = own.empty() && grid.size[axis] > 1 ? std::min(shortest, unit) : shortest;
    for (std::size_t place = 1; place < own.size(); ++place)
    {
      shortest = std::min(shortest, std::abs(own[place] - own[place - 1]));
    }
  }
  return farthest > 0x1p16 * shortest || farthest > 1e30 || shortest < 1e-30;
}

bool isLeftHanded(vtkDataSet* grid)
{
  // The cells at the edge of a curvilinear grid may have no volume, as at a pole.
  const Index3 size = sizeOf(grid, false);
  return dimsOf(size) == 3 &&
    GridPoints(grid).isLeftHandedAt(perAxis([&](int axis) { return (size[axis] - 1) / 2; }));
}

} // namespace

SurfaceGrids::SurfaceGrids(
  vtkDataObject* data, const DistributedBlocks& all, const Options& options)
  : lattice_(data, all)
  , options_(options)
  , isTiled_(lattice_.isTiled(lattice_.ownership(true).hasMarks() || options.hasCellArrays))
  , here_(indicesWhere(all.size(), [&](std::size_t grid) { return rankOf(all[grid]) == kHere; }))
{
  const bool isCurvilinear = all.front()->IsA("vtkStructuredGrid");
  if (!isTiled_ && all.areOneGrid() && all.size() > 1)
  {
    throw InputError("The ranks' pieces do not form one grid. Apply Resample To Image first.");
  }
  if (options.isDual && (!isTiled_ || isCurvilinear))
  {
    throw InputError("A cell array can be contoured only on one image or rectilinear grid, or on "
                     "blocks that tile one. Apply Cell Data To Point Data first.");
  }
  grids = isTiled_ ? std::vector{ wholeLattice() }
                   : mapped(here_, [&](std::size_t grid) { return alone(grid); });
  if (isTiled_ && isCurvilinear)
  {
    grids.front().positions = { readersOf(lattice_.pointArrays(), false).front() };
  }
  addBlanks(false);
  addBlanks(true);
  if (all.ranks().any(anyOf(grids, needsDoubles)))
  {
    positionType = ScalarType::Float64;
  }
}

std::vector<Box> SurfaceGrids::cellsOf(std::size_t grid) const
{
  // If only the points tell the ghosts apart, a cell goes with its lowest corner.
  const BlockOwnership& ownership = lattice_.ownership(lattice_.isTiled(true));
  const Box all{ {}, cellCountsOf(lattice_.size(options_.isDual)) };
  const Index3 corner = ownership.whole.value_or(Box()).origin;
  std::vector<Box> cells = mapped(ownership.pieces[grid].owned,
    [&](const Box& owned) { return owned.relativeTo(corner).intersection(all); });
  eraseIf(cells, &Box::isEmpty);
  return cells;
}

contour::Grid SurfaceGrids::wholeLattice() const
{
  const Index3 size = lattice_.size(false);
  contour::Grid grid =
    geometryFor(lattice_.coarseGrid(Coarsening{ 1, {} }.forPositions(size), { {}, size }));
  if (options_.isDual)
  {
    moveToCellCentres(grid);
  }
  grid.cells = flatMapped(here_, [&](std::size_t own) { return cellsOf(own); });
  grid.isLeftHanded =
    anyOf(here_, [&](std::size_t own) { return isLeftHanded(lattice_.grids()[own]); });
  return grid;
}

contour::Grid SurfaceGrids::alone(std::size_t grid) const
{
  vtkDataSet* block = lattice_.grids()[grid];
  const OwnedPiece& cells = lattice_.ownership(true).pieces[grid];
  contour::Grid own = geometryFor(block);
  own.cells = mapped(cells.owned, [&](const Box& box) { return box.relativeTo(cells.all.origin); });
  own.isLeftHanded = isLeftHanded(block);
  if (block->IsA("vtkStructuredGrid"))
  {
    const auto points = Lattice::pointArrayOf(block);
    own.positions = { BoxReader(points->shape(), { { points } }) };
  }
  return own;
}

void SurfaceGrids::addBlanks(bool ofCells)
{
  const BlockOwnership& ownership = lattice_.ownership(ofCells);
  if (!ownership.hasMarks())
  {
    return;
  }
  // A point that another block has too is still a corner of this one's cells.
  const auto bits = ownership.hiddenBits() | (ofCells ? ownership.foreignBits() : 0);
  std::vector<BoxReader> readers = readersOf(lattice_.flags(ofCells), ofCells);
  for (std::size_t grid = 0; grid < grids.size(); ++grid)
  {
    (ofCells == options_.isDual ? grids[grid].blankPoints : grids[grid].blankCells) =
      contour::Blanking{ std::move(readers[grid]), static_cast<std::uint8_t>(bits) };
  }
}

std::vector<BoxReader> SurfaceGrids::readersOf(const VolumeArray& array, bool staysOnGpu) const
{
  const auto valuesOf = [&](const ArrayPiece& own)
  { return sourceFor(staysOnGpu ? Backend::Gpu : Backend::Cpu, own.array, own.size); };
  return readersOf(mapped(array.pieces, valuesOf), array.isOnCells);
}

std::vector<BoxReader> SurfaceGrids::readersOf(const Sources& sources, bool ofCells) const
{
  if (!isTiled_)
  {
    return mapped(here_,
      [&](std::size_t grid) { return BoxReader(sources[grid]->shape(), { { sources[grid] } }); });
  }
  const Index3& points = grids.front().size;
  const Index3 size = ofCells == options_.isDual ? points : cellCountsOf(points);
  return { BoxReader(sources.front()->shape().withSize(size), piecesOnLattice(sources, ofCells)) };
}

/// Returns this rank's pieces, and what its cells need of the other ranks'.
std::vector<Piece> SurfaceGrids::piecesOnLattice(const Sources& sources, bool ofCells) const
{
  const BlockOwnership& ownership = lattice_.ownership(ofCells);
  const Index3 corner = plus(ownership.whole.value_or(Box()).origin,
    perAxis([&](int axis) -> Index
      { return options_.isDual && !ofCells && grids.front().size[axis] > 1; }));
  const auto pieceOf = [&](std::size_t grid, const Box& box)
  {
    const Index3& first = ownership.pieces[grid].all.origin;
    return Piece{ sources[grid], box.relativeTo(first), minus(first, corner) };
  };
  const bool areCorners = ofCells == options_.isDual;
  const Index before = areCorners && options_.needsGradients;
  const Index more = areCorners + 2 * before;

  std::vector<Piece> owned;
  std::vector<RankBox> lacking;
  for (std::size_t grid = 0; grid < sources.size(); ++grid)
  {
    const OwnedPiece& own = ownership.pieces[grid];
    append(owned, mapped(own.owned, [&](const Box& box) { return pieceOf(grid, box); }));
    for (const Box& cells : ownership.ranks.areSeveral() ? cellsOf(grid) : std::vector<Box>())
    {
      const Box needed{ minus(cells.origin, { before, before, before }),
        plus(cells.size, { more, more, more }) };
      for (const Box& box : without({ needed }, own.real.relativeTo(corner)))
      {
        lacking.push_back({ box, sources[grid]->rank() });
      }
    }
  }
  if (!ownership.ranks.areSeveral())
  {
    return owned;
  }

  // A face that a grid shares with another rank's need not be sent.
  std::vector<Piece> pieces =
    filtered(owned, [](const Piece& piece) { return piece.values->rank() == kHere; });
  for (const std::size_t grid : here_)
  {
    const Box real = ownership.pieces[grid].real.relativeTo(corner);
    for (const Box& box : withoutAll({ real }, mapped(pieces, &Piece::placed)))
    {
      pieces.push_back(pieceOf(grid, box.movedBy(corner)));
    }
  }
  const std::set known(sources.begin(), sources.end());
  append(pieces,
    filtered(flattened(fetch(owned, lacking, ownership.ranks)),
      [&](const Piece& piece) { return known.count(piece.values) == 0; }));
  return pieces;
}

} // namespace vkern
