#include "Compression/PieceLayoutCache.h"

#include "Grid/BlockOwnership.h"

namespace vkern
{

const PieceLayout& PieceLayoutCache::of(const VolumeArray& array)
{
  const auto listed = mapped(array.pieces, &ArrayPiece::attributes);
  const std::set holders(listed.begin(), listed.end());
  const auto [entry, isNew] = found_.try_emplace(holders, PieceLayout{ grids_.ranks() });
  // The levels of AMR tile nothing, and it takes long to find what they cover.
  if (isNew && holders.size() > 1 && !volume_->IsA("vtkOverlappingAMR"))
  {
    const DistributedBlocks having = grids_.where(
      [&](vtkDataSet* grid) { return holders.count(attributesOf(grid, array.isOnCells)) > 0; });
    entry->second.extents = extentsOf(ownershipOf(volume_, having, array.isOnCells));
  }
  return entry->second;
}

} // namespace vkern
