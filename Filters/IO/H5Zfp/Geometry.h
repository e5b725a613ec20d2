// Makes the simplest VTK grid that has a domain's coordinates.
#pragma once

#include "IO/H5Zfp/Coordinates.h"

class vtkDataSet;

namespace vkern::h5zfp
{

/// Returns an image if all axes are evenly spaced, and else a rectilinear or a curvilinear grid. It
/// has the domain's extent, but no arrays of coordinates.
vtkSmartPointer<vtkDataSet> newOutline(const Domain& domain);

/// Returns a box of that grid at one step, with the coordinates' units in its field data.
vtkSmartPointer<vtkDataSet> newGrid(const Domain& domain, Index step, const Box& box);

} // namespace vkern::h5zfp
