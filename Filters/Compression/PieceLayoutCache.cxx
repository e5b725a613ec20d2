#include "Compression/PieceLayoutCache.h"

#include "Grid/BlockOwnership.h"

namespace vkern
{

const PieceLayout& PieceLayoutCache::of(const VolumeArray& array)
{
  return of(mapped(array.pieces, &ArrayPiece::attributes), array.isOnCells);
}

const PieceLayout& PieceLayoutCache::of(const std::vector<vtkDataSet*>& grids, bool ofCells)
{
  return of(mapped(grids, [&](vtkDataSet* grid) { return attributesOf(grid, ofCells); }), ofCells);
}

const PieceLayout& PieceLayoutCache::of(
  const std::vector<vtkDataSetAttributes*>& listed, bool ofCells)
{
  const std::set holders(listed.begin(), listed.end());
  const auto [entry, isNew] = found_.try_emplace(holders, PieceLayout{ grids_.ranks() });
  // The levels of AMR tile nothing, and it takes long to find what they cover.
  if (isNew && holders.size() > 1 && !volume_->IsA("vtkOverlappingAMR"))
  {
    const DistributedBlocks having = grids_.where(
      [&](vtkDataSet* grid) { return holders.count(attributesOf(grid, ofCells)) > 0; });
    entry->second.extents = extentsOf(ownershipOf(volume_, having, ofCells));
  }
  return entry->second;
}

} // namespace vkern
