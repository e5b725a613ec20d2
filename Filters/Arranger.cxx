#include "Arranger.h"

#include "Lattice.h"

namespace vkern
{

const zfp::Arrangement& Arranger::of(const VolumeArray& array)
{
  std::set<vtkDataSetAttributes*> holders;
  for (const ArrayPiece& piece : array.pieces)
  {
    holders.insert(piece.attributes);
  }
  const auto [entry, isNew] = found_.try_emplace(holders, zfp::Arrangement{ grids_.ranks() });
  // The levels of AMR tile nothing, and it takes long to find what they cover.
  if (isNew && holders.size() > 1 && !volume_->IsA("vtkOverlappingAMR"))
  {
    const Grids having = grids_.where(
      [&](vtkDataSet* grid) { return holders.count(attributesOf(grid, array.isOnCells)) > 0; });
    entry->second.footprints = footprintsOf(latticeOf(volume_, having, array.isOnCells));
  }
  return entry->second;
}

} // namespace vkern
