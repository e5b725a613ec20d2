#pragma once

#include "Arrays/ArraySelection.h"
#include "source/Piece.h"

#include <map>
#include <set>

namespace vkern
{

/// Finds the layout of an array's pieces, once for all arrays that lie on the same grids.
/// Collective.
class PieceLayoutCache
{
public:
  PieceLayoutCache(vtkDataObject* volume, const DistributedBlocks& grids)
    : volume_(volume)
    , grids_(grids)
  {
  }

  const PieceLayout& of(const VolumeArray& array);

  /// Returns the layout of the points or the cells of some of the grids.
  const PieceLayout& of(const std::vector<vtkDataSet*>& grids, bool ofCells);

private:
  const PieceLayout& of(const std::vector<vtkDataSetAttributes*>& listed, bool ofCells);

  vtkDataObject* volume_;
  const DistributedBlocks& grids_;
  std::map<std::set<vtkDataSetAttributes*>, PieceLayout> found_;
};

} // namespace vkern
