// The points of any dataset, and their arrays, as rows that the block map can bin.
#pragma once

#include "Arrays/MissingValues.h"
#include "Grid/DistributedBlocks.h"
#include "sparse/BlockMap.h"

#include <vtkDataArray.h>

namespace vkern
{

/// Block after block, where the dataset is a composite.
struct PointCloud
{
  sparse::Channel positions;

  /// Not zero for a point that is blanked, or that another block has. Empty if none is.
  Storage<std::uint8_t> isLeftOut;

  std::vector<sparse::Channel> arrays;

  /// For each of those, the first block's array.
  std::vector<vtkSmartPointer<vtkDataArray>> originals;

  /// The fill values that the arrays carry on any block.
  FillsByName carriedFills;

  /// If it is asked for: numbers that rise with the points' order in one process.
  sparse::Channel order;
};

/// `names` may hold kAllArrays, which takes those that all blocks have, but for ids and bits.
/// Throws InputError for a name that some block lacks, and for more points than can be binned.
PointCloud pointCloudOf(vtkDataObject* data, const std::vector<std::string>& names,
  bool needsOrder = false, const Ranks& ranks = {});

} // namespace vkern
