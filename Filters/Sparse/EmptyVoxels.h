// Which voxels of a sparse grid hold nothing, for the merges that ask where a grid is.
#pragma once

#include "SparseData/SparseVolume.h"

namespace vkern
{

enum class EmptyVoxels : std::uint8_t
{
  Auto,
  Inactive,
  Zero
};

/// Changes the maps of a grid so that exactly the empty voxels are inactive. An automatic
/// background is only the most common value, and may be the ones of a mask. Auto throws InputError,
/// which names the grid as `subject`, where the background may be data. Collective.
void deactivateEmptyVoxels(Maps& maps, const BlockOwnership& ownership, EmptyVoxels choice,
  const std::string& subject, Backend backend);

} // namespace vkern
