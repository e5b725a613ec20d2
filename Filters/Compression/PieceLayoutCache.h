#pragma once

#include "Arrays/ArraySelection.h"
#include "source/Piece.h"

#include <map>
#include <set>

namespace vkern
{

/// Finds how the grids of each array lie, once for all arrays that are on the same ones.
class PieceLayoutCache
{
public:
  PieceLayoutCache(vtkDataObject* volume, const DistributedBlocks& grids)
    : volume_(volume)
    , grids_(grids)
  {
  }

  const PieceLayout& of(const VolumeArray& array);

private:
  vtkDataObject* volume_;
  const DistributedBlocks& grids_;
  std::map<std::set<vtkDataSetAttributes*>, PieceLayout> found_;
};

} // namespace vkern
