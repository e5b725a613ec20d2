// Presents a sparse array as the grids of a VDB file.
#pragma once

#include "IO/Vdb/VdbOutput.h"
#include "sparse/BlockMap.h"

namespace vkern::vdb
{

enum class ValueType : std::uint8_t
{
  Auto, // Float32 if that changes no value, and otherwise Original
  Float32,
  Original
};

/// Returns a grid for the map's one channel, or for each of its components where VDB has no such
/// vector. VDB has no missing values, so missing voxels become inactive, and a missing background
/// becomes zero. Throws InputError for values that the grids cannot hold, and for trees that would
/// not fit into memory.
std::vector<OutputGrid> gridsOf(
  const sparse::BlockMap& map, const Transform& toWorld, ValueType wanted);

} // namespace vkern::vdb
