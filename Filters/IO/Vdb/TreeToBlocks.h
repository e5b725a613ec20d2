// Turns the tree of a VDB grid into a sparse array.
#pragma once

#include "IO/Vdb/VdbInput.h"
#include "sparse/BlockMap.h"

namespace vkern::vdb
{

/// Returns the part of the tree in `domain` as a map with one channel. An inactive voxel that does
/// not hold the background, such as one inside a level set, becomes active and so keeps its value.
/// With `takesOnlyActive` it does not, and the background of a level set is missing instead. Throws
/// InputError if the voxels would not fit into memory.
sparse::BlockMap blocksOf(const Tree& tree, const GridHeader& grid, const Box& domain,
  bool takesOnlyActive, const Progress& progress);

} // namespace vkern::vdb
