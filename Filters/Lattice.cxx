#include "Lattice.h"

#include "Blanking.h"
#include "Placement.h"
#include "Surfaces.h"
#include "runtime/Overlaps.h"

#include <vtkDataSetAttributes.h>
#include <vtkOverlappingAMR.h>
#include <vtkUniformGrid.h>

#include <cmath>
#include <numeric>

namespace vkern
{
namespace
{

using Flags = vtkDataSetAttributes;

/// The box around the entries that the grid's own ghost array does not call duplicates.
Box withoutDuplicates(vtkDataSet* grid, bool ofCells)
{
  static_assert(+Flags::DUPLICATEPOINT == +Flags::DUPLICATECELL);
  return entriesWithout(Flags::DUPLICATEPOINT, grid, ofCells);
}

/// The corners of the real cells, which neighbouring pieces share.
Box realCornersOf(vtkDataSet* grid)
{
  Box corners = withoutDuplicates(grid, true);
  for (int axis = 0; axis < 3 && !corners.isEmpty(); ++axis)
  {
    corners.size[axis] += sizeOf(grid, false)[axis] > 1;
  }
  return corners;
}

/// Whether the common part of two pieces is no more than the points of a face.
bool isFace(const Box& common, const Box& first, const Box& second, bool ofCells)
{
  bool isThin = false;
  for (int axis = 0; axis < 3; ++axis)
  {
    isThin |= common.size[axis] == 1 && (first.size[axis] > 1 || second.size[axis] > 1);
  }
  return isThin && !ofCells;
}

/// Gives each face that pieces share to the earlier one. If they then tile a box, moves them by
/// their offsets. Blocks that overlap further may hold different values, so both keep theirs.
void shareOut(Lattice& lattice, const std::vector<Index3>& offsets, bool areOneGrid)
{
  std::vector<LatticePiece>& pieces = lattice.pieces;
  std::vector<Box> real;
  real.reserve(pieces.size());
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    real.push_back(pieces[index].real.movedBy(offsets[index]));
  }
  for (const auto& [earlier, later] : overlapsAmong(real))
  {
    if (areOneGrid && lattice.isOfCells)
    {
      // A slice along a face has cells from both sides, and one process takes those behind it.
      pieces[earlier].owned =
        without(pieces[earlier].owned, real[later].seenFrom(offsets[earlier]));
    }
    else if (areOneGrid ||
      isFace(real[earlier].within(real[later]), real[earlier], real[later], lattice.isOfCells))
    {
      pieces[later].owned = without(pieces[later].owned, real[earlier].seenFrom(offsets[later]));
    }
    else
    {
      lattice.hasOverlaps = true;
    }
  }
  std::vector<Box> owned;
  for (const LatticePiece& piece : pieces)
  {
    owned.insert(owned.end(), piece.owned.begin(), piece.owned.end());
  }
  const Box whole = boundsOf(real);
  if (lattice.hasOverlaps || !fill(owned, whole))
  {
    return;
  }
  lattice.whole = whole;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    pieces[index].all = pieces[index].all.movedBy(offsets[index]);
    pieces[index].real = real[index];
    for (Box& box : pieces[index].owned)
    {
      box = box.movedBy(offsets[index]);
    }
  }
}

/// Which pieces are flat on an axis on which others are not. Their cells are no layer of the
/// others'.
std::vector<std::size_t> sheetsAmong(const Grids& grids)
{
  const auto dimsOf = [](vtkDataSet* grid)
  {
    const Index3 size = sizeOf(grid, false);
    return (size[0] > 1) + (size[1] > 1) + (size[2] > 1);
  };
  int most = 0;
  for (vtkDataSet* grid : grids)
  {
    most = std::max(most, dimsOf(grid));
  }
  std::vector<std::size_t> sheets;
  for (std::size_t index = 0; index < grids.size(); ++index)
  {
    if (dimsOf(grids[index]) < most)
    {
      sheets.push_back(index);
    }
  }
  return sheets;
}

/// The piece's flags, as a copy that may be changed.
vtkUnsignedCharArray* ownGhostsOf(LatticePiece& piece, bool ofCells)
{
  if (!piece.ghosts || piece.ghosts == attributesOf(piece.grid, ofCells)->GetGhostArray())
  {
    const auto copy = vtkSmartPointer<vtkUnsignedCharArray>::New();
    copy->SetNumberOfTuples(product(piece.all.size));
    piece.ghosts ? copy->DeepCopy(piece.ghosts) : copy->FillValue(0);
    piece.ghosts = copy;
  }
  return piece.ghosts;
}

/// The points, or the centres of cells, of `coarse` within the real cells of `fine`.
Box coveredBy(const LatticePiece& coarse, vtkImageData* fine, const Box& fineCorners, bool ofCells)
{
  const auto indexOf = [&](Index end)
  {
    std::array<double, 3> place{};
    for (int axis = 0; axis < 3; ++axis)
    {
      place[axis] =
        static_cast<double>(fineCorners.origin[axis] + end * (fineCorners.size[axis] - 1));
    }
    fine->TransformContinuousIndexToPhysicalPoint(std::array(place).data(), place.data());
    vtkImageData::SafeDownCast(coarse.grid)
      ->TransformPhysicalPointToContinuousIndex(std::array(place).data(), place.data());
    return place;
  };
  const std::array<double, 3> low = indexOf(0);
  const std::array<double, 3> high = indexOf(1);
  Box covered = coarse.all;
  for (int axis = 0; axis < 3; ++axis)
  {
    if (sizeOf(coarse.grid, false)[axis] > 1)
    {
      const double centre = ofCells ? 0.5 : 0;
      covered.origin[axis] = std::llround(std::ceil(low[axis] - centre - kPlacingTolerance));
      covered.size[axis] = std::llround(std::floor(high[axis] - centre + kPlacingTolerance)) + 1 -
        covered.origin[axis];
    }
  }
  return covered.within(coarse.all);
}

/// Not every source of AMR data flags its covered cells, and none flags points.
void markCovered(Lattice& lattice, const std::vector<Box>& corners)
{
  const auto imageOf = [&](std::size_t index)
  { return vtkImageData::SafeDownCast(lattice.pieces[index].grid); };
  const auto spacingOf = [&](std::size_t index)
  { return vtkMath::Norm(imageOf(index)->GetSpacing()); };

  // Bounds in units of the coarsest spacing, rounded outwards, find the pairs to look at.
  double unit = 0;
  for (std::size_t index = 0; index < corners.size(); ++index)
  {
    unit = std::max(unit, spacingOf(index));
  }
  std::vector<Box> bounds(corners.size());
  for (std::size_t index = 0; index < corners.size(); ++index)
  {
    const double* ends = imageOf(index)->GetBounds();
    for (Index axis = 0; axis < 3 && !corners[index].isEmpty(); ++axis)
    {
      bounds[index].origin[axis] = std::llround(ends[2 * axis] / unit) - 1;
      bounds[index].size[axis] =
        std::llround(ends[2 * axis + 1] / unit) + 2 - bounds[index].origin[axis];
    }
  }
  for (auto [coarse, fine] : overlapsAmong(bounds))
  {
    if (spacingOf(fine) >= (1 - kPlacingTolerance) * spacingOf(coarse))
    {
      continue; // levels come in order, so this is the same one
    }
    LatticePiece& piece = lattice.pieces[coarse];
    const Box covered = coveredBy(piece, imageOf(fine), corners[fine], lattice.isOfCells);
    lattice.isRefined |= !covered.isEmpty();
    if (!covered.isEmpty() && piece.isHere())
    {
      forEachFlagRow(ownGhostsOf(piece, lattice.isOfCells), piece.all, covered,
        [&](std::uint8_t* row, const Index3&)
        { std::fill_n(row, covered.size[0], +Flags::DUPLICATEPOINT); });
    }
  }
}

/// Of the points that blocks on different lattices share, the first that is not flagged counts.
void markShared(Lattice& lattice, const Grids& grids, const std::vector<Box>& corners)
{
  const std::vector<std::vector<SurfacePoint>> sets = sharedSurfacePoints(grids, corners);
  std::vector<std::size_t> holders;
  std::vector<Box> points;
  for (const std::vector<SurfacePoint>& copies : sets)
  {
    for (const SurfacePoint& copy : copies)
    {
      holders.push_back(copy.grid);
      points.push_back({ copy.position, { 1, 1, 1 } });
    }
  }
  const auto placeOf = [&](std::size_t copy)
  {
    const Box& all = lattice.pieces[holders[copy]].all;
    return flatten(points[copy].seenFrom(all.origin).origin, all.size);
  };
  const std::vector<char> isFlagged = grids.fromOwners(holders,
    [&](std::size_t copy) -> char
    {
      const LatticePiece& piece = lattice.pieces[holders[copy]];
      return !piece.real.contains(points[copy]) ||
        (piece.ghosts && (piece.ghosts->GetValue(placeOf(copy)) & lattice.foreignBits()));
    });
  std::size_t copy = 0;
  for (const std::vector<SurfacePoint>& copies : sets)
  {
    std::optional<std::size_t> owner;
    for (const std::size_t end = copy + copies.size(); copy < end; ++copy)
    {
      LatticePiece& piece = lattice.pieces[holders[copy]];
      if (!isFlagged[copy] && owner.value_or(holders[copy]) != holders[copy] && piece.isHere())
      {
        ownGhostsOf(piece, false)->SetValue(placeOf(copy), Flags::DUPLICATEPOINT);
      }
      owner = isFlagged[copy] || owner ? owner : holders[copy];
    }
  }
}

vtkSmartPointer<vtkUnsignedCharArray> ghostsIfMarked(
  const LatticePiece& piece, const Lattice& lattice)
{
  const vtkSmartPointer<vtkUnsignedCharArray> ghosts = ghostFlagsOf(piece.grid, lattice.isOfCells);
  if (!ghosts || !piece.isHere())
  {
    return nullptr;
  }
  std::uint8_t marks = 0;
  forEachFlagRow(ghosts, piece.all, piece.real, [&](const std::uint8_t* row, const Index3&)
    { marks |= std::accumulate(row, row + piece.real.size[0], std::uint8_t{}, std::bit_or<>()); });
  return marks & (lattice.foreignBits() | lattice.hiddenBits()) ? ghosts : nullptr;
}

} // namespace

Index Lattice::entryCount() const
{
  Index count = 0;
  const auto isForeign = [bits = foreignBits()](std::uint8_t flags) { return flags & bits; };
  for (const LatticePiece& piece : pieces)
  {
    for (const Box& box : piece.owned)
    {
      count += piece.isHere() ? product(box.size) : 0;
      if (piece.ghosts)
      {
        forEachFlagRow(piece.ghosts, piece.all, box, [&](const std::uint8_t* row, const Index3&)
          { count -= std::count_if(row, row + box.size[0], isForeign); });
      }
    }
  }
  return ranks.sum(count);
}

bool Lattice::hasMarks() const
{
  return ranks.any(std::any_of(pieces.begin(), pieces.end(),
    [](const LatticePiece& piece) { return piece.ghosts != nullptr; }));
}

std::uint8_t Lattice::foreignBits() const
{
  // A duplicate within an owned box is the one copy that counts.
  return (isSharedByBoxes ? 0 : +Flags::DUPLICATEPOINT) | (isOfCells ? +Flags::REFINEDCELL : 0);
}

std::uint8_t Lattice::hiddenBits() const
{
  return hiddenBitOf(isOfCells);
}

Lattice latticeOf(vtkDataObject* volume, const Grids& grids, bool ofCells)
{
  std::vector<std::size_t> indices(grids.size());
  std::iota(indices.begin(), indices.end(), 0);
  const auto realPartsOf = [&](std::size_t index)
  {
    const Box corners = realCornersOf(grids[index]);
    const Box real = withoutDuplicates(grids[index], ofCells);
    return std::array{ corners, ofCells ? real : real.within(corners) };
  };
  Lattice lattice{ ofCells };
  lattice.ranks = grids.ranks();
  std::vector<Box> corners;
  for (const auto& [ownCorners, real] : grids.fromOwners(indices, realPartsOf))
  {
    vtkDataSet* grid = grids[corners.size()];
    corners.push_back(ownCorners);
    lattice.pieces.push_back(
      { grid, entriesOf(grid, ofCells), real, std::vector<Box>(real.isEmpty() ? 0 : 1, real) });
  }

  bool isPlaced = false;
  if (const std::optional<std::vector<Index3>> offsets = offsetsOnOneLattice(grids, corners))
  {
    Lattice placed = lattice;
    for (const std::size_t sheet : ofCells ? sheetsAmong(grids) : std::vector<std::size_t>())
    {
      // Extract Subset leaves such a piece where it cuts along a face, with cells from outside.
      if (grids.areOneGrid() || volume->IsA("vtkPartitionedDataSet"))
      {
        placed.pieces[sheet].real.size = {};
        placed.pieces[sheet].owned.clear();
      }
      else
      {
        placed.hasOverlaps = true;
      }
    }
    shareOut(placed, *offsets, grids.areOneGrid());
    // Curvilinear blocks that tile nothing may meet with their axes turned.
    isPlaced = placed.whole || placed.hasOverlaps || !grids.front()->IsA("vtkStructuredGrid");
    lattice = isPlaced ? placed : lattice;
  }
  lattice.isSharedByBoxes = isPlaced && !lattice.hasOverlaps;
  for (LatticePiece& piece : lattice.pieces)
  {
    piece.ghosts = ghostsIfMarked(piece, lattice);
  }
  if (isPlaced)
  {
    return lattice;
  }
  if (vtkOverlappingAMR::SafeDownCast(volume))
  {
    markCovered(lattice, corners);
  }
  if (!ofCells)
  {
    markShared(lattice, grids, corners);
  }
  return lattice;
}

std::vector<zfp::Footprint> footprintsOf(const Lattice& lattice)
{
  std::vector<zfp::Footprint> footprints;
  for (const LatticePiece& piece : lattice.pieces)
  {
    if (lattice.whole && lattice.pieces.size() > 1)
    {
      footprints.push_back({ piece.all, piece.real, piece.owned });
    }
  }
  return footprints;
}

} // namespace vkern
