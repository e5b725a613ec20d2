// Reads a box of any dataset, with or without ZFP.
#pragma once

#include "IO/H5Zfp/Variable.h"
#include "exec/TileLoop.h"

namespace vkern::h5zfp
{

/// Returns the stored numbers of a hyperslab that is not empty, with the last axis varying fastest.
Buffer readHyperslab(
  const Variable& variable, const Hyperslab& slab, Backend backend, const Progress& progress);

} // namespace vkern::h5zfp
