// Writes sparse arrays as OpenVDB and NanoVDB grids. Only VdbFile.cxx sees those libraries'
// headers.
#pragma once

#include "sparse/BlockMap.h"

#include <iosfwd>

namespace vkern
{

struct VdbVolume
{
  sparse::BlockMap map;

  /// The rows of the matrix that takes a voxel's indices and a one to its place in the world.
  std::array<std::array<double, 4>, 3> toWorld;
};

/// Writes a grid for each channel, or for each of its components where VDB has no such vector. VDB
/// has no missing values, so missing voxels become inactive, and a missing background becomes zero.
void writeVdb(const std::vector<VdbVolume>& volumes, bool isNano, std::ostream& file);

} // namespace vkern
