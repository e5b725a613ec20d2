// Which rank draws which boxes of a sparse grid.
#pragma once

#include "GridPoints.h"
#include "Grids.h"
#include "sparse/BlockMap.h"

#include <map>

namespace vkern
{

/// Some blocks of the points or the cells of a grid. Positions are in the lattice's indices.
struct BoxPart
{
  sparse::BlockMap map;
  GridPoints points;
  Box ownPoints;
  Index3 lastPoint; // that a box may reach

  /// Those that boxes reach in other grids, unless the grid's own geometry tells them.
  std::shared_ptr<const std::map<Index3, std::array<double, 3>>> farPoints{};

  /// The voxels of a block.
  Box boxOf(Index block) const;

  /// `step` is one of GridPoints::cornerSteps(). A box of points reaches to the first points of the
  /// next block, so that the boxes leave no gaps.
  Index3 cornerOf(const Box& box, const Index3& step) const;
  std::array<double, 3> pointAt(const Index3& position) const;
};

/// Those of this rank. A block that several pieces of one lattice share goes whole to one of them.
std::vector<BoxPart> boxPartsOf(vtkDataObject* volume, const Grids& grids, Backend backend);

} // namespace vkern
