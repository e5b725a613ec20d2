#include "Compression/Cropping.h"

#include "Arrays/MissingValues.h"
#include "Arrays/PlainCopy.h"
#include "Grid/BlockOwnership.h"

#include <vtkPointData.h>

namespace vkern
{
namespace
{

/// `points` lie within the grid, and count from its first.
void cropGrid(vtkDataSet* grid, const Box& points, Backend backend, const Progress& progress)
{
  vtkNew<vtkDataSetAttributes> cropped[2];
  for (const bool onCells : { false, true })
  {
    vtkDataSetAttributes* attributes = attributesOf(grid, onCells);
    const Index3 size = sizeOf(grid, onCells);
    for (vtkAbstractArray* array : arraysIn(attributes))
    {
      requireLength(array, size, onCells);
      const ArrayBox part{ array, size, onCells ? cellsOf(points, size) : points };
      addInRolesOf(
        array, attributes, plainCopiesOf({ part }, backend, progress).front(), cropped[onCells]);
    }
    attributes->Initialize(); // or Crop() would copy them too
  }
  grid->Crop(asExtent(points.movedBy(boxOf(extentOf(grid)).origin)).data());
  for (const bool onCells : { false, true })
  {
    attributesOf(grid, onCells)->ShallowCopy(cropped[onCells]);
  }
}

/// Unmarks the corners of some cells as duplicates, since the piece that had them may be gone.
void ownCornersOf(const Box& cells, vtkDataSet* grid)
{
  vtkUnsignedCharArray* ghosts = grid->GetPointData()->GetGhostArray();
  const Index3 size = sizeOf(grid, false);
  const Box corners = Box{ cells.origin, plus(cells.size, { 1, 1, 1 }) }.intersection({ {}, size });
  for (Index corner = 0; ghosts && corner < product(corners.size); ++corner)
  {
    const Index3 position = plus(unflatten(corner, corners.size), corners.origin);
    *ghosts->GetPointer(flatten(position, size)) &= ~vtkDataSetAttributes::DUPLICATEPOINT;
  }
  if (ghosts)
  {
    ghosts->Modified();
  }
}

} // namespace

void cropVolume(vtkDataObject* volume, const DistributedBlocks& grids, const Box& points,
  Backend backend, const Progress& progress)
{
  const auto latticeOn = [&](bool ofCells)
  { return grids.size() > 1 ? ownershipOf(volume, grids, ofCells) : BlockOwnership{ ofCells }; };
  const BlockOwnership ofPoints = latticeOn(false);
  const BlockOwnership ofCells = latticeOn(true);
  const FillsByName fills[] = { fillValuesOf(grids, false), fillValuesOf(grids, true) };

  // A piece that only touches the cut with a face would stay as a sheet, with cells from outside.
  std::optional<Box> cells;
  if (ofPoints.whole && ofCells.whole)
  {
    const Box& whole = *ofPoints.whole;
    cells = cellsOf(points.intersection(whole).relativeTo(whole.origin), ofCells.whole->size)
              .movedBy(whole.origin);
  }
  const auto count = static_cast<Index>(grids.size());
  for (Index index = 0; index < count; ++index)
  {
    vtkDataSet* grid = grids[index];
    if (rankOf(grid) != kHere)
    {
      continue;
    }
    const Box all = ofPoints.whole ? ofPoints.pieces[index].all : boxOf(extentOf(grid));
    const Box kept = points.intersection(all);
    const Box realCells = cells ? ofCells.pieces[index].real.intersection(*cells) : kept;
    if (kept.isEmpty() || realCells.isEmpty())
    {
      grid->Initialize();
      continue;
    }
    cropGrid(grid, kept.relativeTo(all.origin), backend, partOf(progress, index, 1, count));
    for (const bool onCells : { false, true })
    {
      setFillValues(attributesOf(grid, onCells), fills[onCells]);
    }
    if (cells)
    {
      Box own = realCells.relativeTo(kept.origin);
      // The last slice has the cells before it.
      own.origin = perAxis([&](int axis) { return std::max<Index>(own.origin[axis], 0); });
      ownCornersOf(own, grid);
    }
  }
}

} // namespace vkern
