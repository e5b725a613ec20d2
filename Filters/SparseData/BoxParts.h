// Which rank draws which boxes of a sparse grid.
#pragma once

#include "Grid/DistributedBlocks.h"
#include "Grid/GridPoints.h"
#include "measure/ValueRanges.h"
#include "sparse/BlockMap.h"

#include <map>

namespace vkern
{

/// What the boxes show of consecutive blocks.
struct BlockFigures
{
  std::vector<int> counts; // of active voxels. Zero for a block that another part draws
  std::vector<std::vector<Interval>> ranges; // for each channel
};

/// The blocks that one thread draws.
struct BlockRun
{
  sparse::Span blocks;

  /// With the voxels that other parts have in them. Nothing if the part is drawn on its own.
  std::optional<BlockFigures> joined{};

  Index boxCount() const;
};

/// The voxels that one grid speaks for, of its points or its cells. Positions are in the lattice's
/// indices.
struct BoxPart
{
  sparse::BlockMap map;
  GridPoints points;
  Box ownPoints;
  std::vector<Box> owned;
  Box domain;       // to which blocks are cut
  Index3 lastPoint; // that a box may reach
  std::vector<BlockRun> runs{};

  /// Those that boxes reach in other grids, unless the grid's own geometry tells them.
  std::shared_ptr<const std::map<Index3, std::array<double, 3>>> farPoints{};

  /// The voxels of a block.
  Box boxOf(Index block) const;

  /// Of the map's own voxels, on any thread.
  BlockFigures figuresOf(const sparse::Span& blocks, Stage& stage) const;

  /// `step` is one of GridPoints::cornerSteps(). A box of points reaches to the first points of the
  /// next block, so that the boxes leave no gaps.
  Index3 cornerOf(const Box& box, const Index3& step) const;
  std::array<double, 3> pointAt(const Index3& position) const;
};

/// Those of this rank. A block that several pieces of one lattice share goes whole to one of them.
std::vector<BoxPart> boxPartsOf(
  vtkDataObject* volume, const DistributedBlocks& all, Backend backend);

} // namespace vkern
