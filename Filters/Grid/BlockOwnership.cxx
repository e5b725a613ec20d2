#include "Grid/BlockOwnership.h"

#include "Grid/Blanking.h"
#include "Grid/Placement.h"
#include "Grid/SharedFacePoints.h"
#include "core/Overlaps.h"

#include <vtkDataSetAttributes.h>
#include <vtkImageData.h>
#include <vtkOverlappingAMR.h>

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
  const auto isThin = [&](int axis)
  { return common.size[axis] == 1 && (first.size[axis] > 1 || second.size[axis] > 1); };
  return !ofCells && (isThin(0) || isThin(1) || isThin(2));
}

/// Gives each face that pieces share to the earlier one. If they then tile a box, moves them by
/// their offsets. Blocks that overlap further may hold different values, so both keep theirs.
void shareOut(BlockOwnership& ownership, const std::vector<Index3>& offsets, bool areOneGrid)
{
  std::vector<OwnedPiece>& pieces = ownership.pieces;
  const std::vector<Box> real = generated(
    pieces.size(), [&](std::size_t index) { return pieces[index].real.movedBy(offsets[index]); });
  for (const auto& [earlier, later] : overlapsAmong(real))
  {
    if (areOneGrid && ownership.isOfCells)
    {
      // A slice along a face has cells from both sides, and one process takes those behind it.
      pieces[earlier].owned =
        without(pieces[earlier].owned, real[later].relativeTo(offsets[earlier]));
    }
    else if (areOneGrid ||
      isFace(
        real[earlier].intersection(real[later]), real[earlier], real[later], ownership.isOfCells))
    {
      pieces[later].owned = without(pieces[later].owned, real[earlier].relativeTo(offsets[later]));
    }
    else
    {
      ownership.hasOverlaps = true;
    }
  }
  const Box whole = boundsOf(real);
  if (ownership.hasOverlaps || !fill(flatMapped(pieces, &OwnedPiece::owned), whole))
  {
    return;
  }
  ownership.whole = whole;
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
std::vector<std::size_t> sheetsAmong(const DistributedBlocks& grids)
{
  const auto dimsOf = [](vtkDataSet* grid)
  {
    const Index3 size = sizeOf(grid, false);
    return (size[0] > 1) + (size[1] > 1) + (size[2] > 1);
  };
  const std::vector<int> dims = mapped(grids, dimsOf);
  const int most = *std::max_element(dims.begin(), dims.end());
  return indicesWhere(dims.size(), [&](std::size_t index) { return dims[index] < most; });
}

/// The piece's flags, as a copy that may be changed.
vtkUnsignedCharArray* ownGhostsOf(OwnedPiece& piece, bool ofCells)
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
Box coveredBy(const OwnedPiece& coarse, vtkImageData* fine, const Box& fineCorners, bool ofCells)
{
  const auto indexOf = [&](Index end)
  {
    auto place = perAxis(
      [&](int axis)
      {
        return static_cast<double>(fineCorners.origin[axis] + end * (fineCorners.size[axis] - 1));
      });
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
  return covered.intersection(coarse.all);
}

/// Not every source of AMR data flags its covered cells, and none flags points.
void markCovered(BlockOwnership& ownership, const std::vector<Box>& corners)
{
  const auto imageOf = [&](std::size_t index)
  { return vtkImageData::SafeDownCast(ownership.pieces[index].grid); };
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
    OwnedPiece& piece = ownership.pieces[coarse];
    const Box covered = coveredBy(piece, imageOf(fine), corners[fine], ownership.isOfCells);
    ownership.isRefined |= !covered.isEmpty();
    if (!covered.isEmpty() && piece.isHere())
    {
      forEachFlagRow(ownGhostsOf(piece, ownership.isOfCells), piece.all, covered,
        [&](std::uint8_t* row, const Index3&)
        { std::fill_n(row, covered.size[0], +Flags::DUPLICATEPOINT); });
    }
  }
}

/// Of the points that blocks on different lattices share, the first that is not flagged counts.
void markShared(
  BlockOwnership& ownership, const DistributedBlocks& grids, const std::vector<Box>& corners)
{
  const std::vector<std::vector<SurfacePoint>> sets = sharedSurfacePoints(grids, corners);
  const std::vector<SurfacePoint> all = flattened(sets);
  const std::vector<std::size_t> holders = mapped(all, &SurfacePoint::grid);
  const auto placeOf = [&](std::size_t copy)
  {
    const Box& box = ownership.pieces[holders[copy]].all;
    return flatten(minus(all[copy].position, box.origin), box.size);
  };
  const std::vector<char> isFlagged = grids.fromOwners(holders,
    [&](std::size_t copy) -> char
    {
      const OwnedPiece& piece = ownership.pieces[holders[copy]];
      return !holds(piece.real, all[copy].position) ||
        (piece.ghosts && (piece.ghosts->GetValue(placeOf(copy)) & ownership.foreignBits()));
    });
  std::size_t copy = 0;
  for (const std::vector<SurfacePoint>& copies : sets)
  {
    std::optional<std::size_t> owner;
    for (const std::size_t end = copy + copies.size(); copy < end; ++copy)
    {
      OwnedPiece& piece = ownership.pieces[holders[copy]];
      if (!isFlagged[copy] && owner.value_or(holders[copy]) != holders[copy] && piece.isHere())
      {
        ownGhostsOf(piece, false)->SetValue(placeOf(copy), Flags::DUPLICATEPOINT);
      }
      owner = isFlagged[copy] || owner ? owner : holders[copy];
    }
  }
}

vtkSmartPointer<vtkUnsignedCharArray> ghostsIfMarked(
  const OwnedPiece& piece, const BlockOwnership& ownership)
{
  const vtkSmartPointer<vtkUnsignedCharArray> ghosts =
    ghostFlagsOf(piece.grid, ownership.isOfCells);
  if (!ghosts || !piece.isHere())
  {
    return nullptr;
  }
  std::uint8_t marks = 0;
  forEachFlagRow(ghosts, piece.all, piece.real, [&](const std::uint8_t* row, const Index3&)
    { marks |= std::accumulate(row, row + piece.real.size[0], std::uint8_t{}, std::bit_or<>()); });
  return marks & (ownership.foreignBits() | ownership.hiddenBits()) ? ghosts : nullptr;
}

} // namespace

Index BlockOwnership::entryCount() const
{
  Index count = 0;
  const auto isForeign = [bits = foreignBits()](std::uint8_t flags) { return flags & bits; };
  for (const OwnedPiece& piece : pieces)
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

bool BlockOwnership::hasMarks() const
{
  return ranks.any(anyOf(pieces, [](const OwnedPiece& piece) { return piece.ghosts != nullptr; }));
}

std::uint8_t BlockOwnership::foreignBits() const
{
  // A duplicate within an owned box is the one copy that counts.
  return (isSharedByBoxes ? 0 : +Flags::DUPLICATEPOINT) | (isOfCells ? +Flags::REFINEDCELL : 0);
}

std::uint8_t BlockOwnership::hiddenBits() const
{
  return hiddenBitOf(isOfCells);
}

BlockOwnership ownershipOf(vtkDataObject* volume, const DistributedBlocks& grids, bool ofCells)
{
  const auto realPartsOf = [&](std::size_t index)
  {
    const Box corners = realCornersOf(grids[index]);
    const Box real = withoutDuplicates(grids[index], ofCells);
    return std::array{ corners, ofCells ? real : real.intersection(corners) };
  };
  BlockOwnership ownership{ ofCells };
  ownership.ranks = grids.ranks();
  std::vector<Box> corners;
  for (const auto& [ownCorners, real] : grids.fromOwners(realPartsOf))
  {
    vtkDataSet* grid = grids[corners.size()];
    corners.push_back(ownCorners);
    ownership.pieces.push_back(
      { { entriesOf(grid, ofCells), real, std::vector<Box>(real.isEmpty() ? 0 : 1, real) }, grid });
  }

  bool isPlaced = false;
  if (const std::optional<std::vector<Index3>> offsets = offsetsOnOneLattice(grids, corners))
  {
    BlockOwnership placed = ownership;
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
    ownership = isPlaced ? placed : ownership;
  }
  ownership.isSharedByBoxes = isPlaced && !ownership.hasOverlaps;
  for (OwnedPiece& piece : ownership.pieces)
  {
    piece.ghosts = ghostsIfMarked(piece, ownership);
  }
  if (isPlaced)
  {
    return ownership;
  }
  if (vtkOverlappingAMR::SafeDownCast(volume))
  {
    markCovered(ownership, corners);
  }
  if (!ofCells)
  {
    markShared(ownership, grids, corners);
  }
  return ownership;
}

std::vector<PieceExtent> extentsOf(const BlockOwnership& ownership)
{
  const bool isTiled = ownership.whole && ownership.pieces.size() > 1;
  return { ownership.pieces.begin(), isTiled ? ownership.pieces.end() : ownership.pieces.begin() };
}

} // namespace vkern
