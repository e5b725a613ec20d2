// The points of any dataset, and their arrays, as rows that the block map can bin.
#pragma once

#include "Arrays/MissingValues.h"
#include "Grid/DistributedBlocks.h"
#include "sparse/BlockMap.h"

#include <vtkDataArray.h>

namespace vkern
{

/// The rows of a composite hold its points block after block.
struct PointCloud
{
  sparse::Channel positions;

  /// A flag is not zero if its point is blanked or belongs to another block. The list may be empty
  /// if no point is left out.
  Storage<std::uint8_t> isLeftOut;

  std::vector<sparse::Channel> arrays;

  /// Holds the first block's array for each of `arrays`.
  std::vector<vtkSmartPointer<vtkDataArray>> originals;

  /// Holds the fill values that the arrays carry on any block.
  FillsByName carriedFills;

  /// With `needsOrder`, holds numbers that rise with the points' order in one process.
  sparse::Channel order;
};

/// Collects the points and the named arrays. kAllArrays takes the arrays that all blocks have,
/// except ids and bits. Throws InputError for a name that some block lacks, and for more points
/// than can be binned. Collective.
PointCloud pointCloudOf(vtkDataObject* data, const std::vector<std::string>& names,
  bool needsOrder = false, const Ranks& ranks = {});

} // namespace vkern
