// Decides which grids of a file, or of a series of files, become the arrays of one image.
#pragma once

#include "IO/Vdb/VdbInput.h"

namespace vkern::vdb
{

/// A lattice is an image without its arrays.
struct Lattice
{
  Transform toWorld{};
  Box extent;

  /// Returns where the grid's voxel zero lies, or nothing if the grid has other voxels. A grid
  /// without an extent lies on any lattice.
  std::optional<Index3> offsetOf(const GridHeader& grid) const;
};

/// Returns the fewest lattices that hold the grids, in the order of the grids. They must have their
/// bounds. The search ends as soon as it has found `most`.
std::vector<Lattice> latticesOf(const std::vector<GridHeader>& grids, std::size_t most = SIZE_MAX);

/// Throws InputError if the extent is more than a sparse grid can have.
void requireSpannable(const Lattice& lattice);

/// Tells whether the grid would fit into memory as a plain array on the lattice.
bool isExpandable(const GridHeader& grid, const Lattice& lattice);

} // namespace vkern::vdb
