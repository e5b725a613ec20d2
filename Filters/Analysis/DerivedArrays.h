// The components and magnitudes that ParaView makes when a filter asks for "name_X" or
// "name_Magnitude". It makes them without regard to missing values.
#pragma once

#include "Arrays/MissingValues.h"
#include "Grid/DistributedBlocks.h"

namespace vkern
{

/// If ParaView derived `array` for `filter`, replaces the array by a copy that is missing where the
/// vector is. A component gets the vector's fill values, and a magnitude gets NaN. Collective.
void inheritMissingValues(
  VolumeArray& array, vtkAlgorithm* filter, const DistributedBlocks& grids, MissingValues& missing);

} // namespace vkern
