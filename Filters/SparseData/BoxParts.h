// Which rank draws which boxes of a sparse grid.
#pragma once

#include "Grid/DistributedBlocks.h"
#include "Grid/GridPoints.h"
#include "measure/ValueRanges.h"
#include "sparse/BlockMap.h"

#include <map>

namespace vkern
{

/// Holds what the boxes of consecutive blocks show.
struct BlockFigures
{
  std::vector<int> counts; // of active voxels. Zero for a block that another part draws
  std::vector<std::vector<Interval>> ranges; // for each channel
};

/// One thread draws these blocks.
struct BlockRun
{
  sparse::Span blocks;

  /// Includes the voxels that other parts have in the blocks. A part that is drawn alone has no
  /// value.
  std::optional<BlockFigures> joined{};

  Index boxCount() const;
};

/// Holds the voxels that one grid owns, among its points or its cells. Positions are in the
/// lattice's indices.
struct BoxPart
{
  sparse::BlockMap map;
  GridPoints points;
  Box ownPoints;
  std::vector<Box> owned;
  Box domain;       // to which blocks are cut
  Index3 lastPoint; // that a box may reach
  std::vector<BlockRun> runs{};

  /// Holds the points that boxes reach in other grids, unless the grid's own geometry gives them.
  std::shared_ptr<const std::map<Index3, std::array<double, 3>>> farPoints{};

  /// Returns the voxels of a block.
  Box boxOf(Index block) const;

  /// Returns the figures of the map's own voxels. Any thread may call it.
  BlockFigures figuresOf(const sparse::Span& blocks, Stage& stage) const;

  /// Returns the corner at `step`, which is one of GridPoints::cornerSteps(). A box of points
  /// reaches to the first points of the next block, so that the boxes leave no gaps.
  Index3 cornerOf(const Box& box, const Index3& step) const;
  std::array<double, 3> pointAt(const Index3& position) const;
};

/// Returns this rank's parts. A block that several pieces of one lattice share goes whole to one
/// piece. Collective.
std::vector<BoxPart> boxPartsOf(
  vtkDataObject* volume, const DistributedBlocks& all, Backend backend);

} // namespace vkern
