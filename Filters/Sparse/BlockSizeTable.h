// The table that the estimates of both sparse filters give: a row for each block size.
#pragma once

#include "Arrays/Table.h"
#include "ranks/Ranks.h"
#include "sparse/BlockCounts.h"

#include <vtkDoubleArray.h>
#include <vtkTypeInt64Array.h>

namespace vkern
{

/// Fills the table from the maps of this rank's pieces. Collective.
inline void fillBlockSizes(
  const std::vector<sparse::BlockMap>& maps, const Ranks& ranks, vtkTable* table)
{
  using Row = estimate::BlockCount;
  const std::vector<Row> rows = ranks.allReduce(estimate::countBlocks(maps));
  addColumn<vtkTypeInt64Array>(table, "BlockSize", rows, &Row::side);
  addColumn<vtkTypeInt64Array>(table, "Blocks", rows, &Row::blocks);
  addColumn<vtkTypeInt64Array>(table, "ActiveVoxels", rows, &Row::activeVoxels);
  addColumn<vtkDoubleArray>(table, "Occupancy", rows,
    [](const Row& row)
    {
      return static_cast<double>(row.activeVoxels) /
        static_cast<double>(std::max<Index>(row.voxelsInBlocks, 1));
    });
  addColumn<vtkTypeInt64Array>(table, "Bytes", rows, &Row::bytes);
}

} // namespace vkern
