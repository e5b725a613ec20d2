#pragma once

#include "Arrays/ArraySelection.h"
#include "zfp/Compress.h"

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

  const zfp::PieceLayout& of(const VolumeArray& array);

private:
  vtkDataObject* volume_;
  const DistributedBlocks& grids_;
  std::map<std::set<vtkDataSetAttributes*>, zfp::PieceLayout> found_;
};

} // namespace vkern
