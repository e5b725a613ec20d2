// Reads a level of a volume into a grid that a volume mapper can show.
#pragma once

#include "Viewing/Levels.h"

namespace vkern
{

/// Stands for the magnitude in the place of a component's number.
inline constexpr int kMagnitude = -1;

/// Returns a grid with one array of one component, in which missing values are blanked. The grid is
/// null on all ranks but the first, and if all values are missing. Collective.
vtkSmartPointer<vtkDataSet> readLevel(const Lattice& lattice, const VolumeArray& array,
  const Level& level, int component, const Progress& progress);

} // namespace vkern
