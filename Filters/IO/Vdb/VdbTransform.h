// Converts between a grid's linear transform and an image's origin, spacing and direction.
#pragma once

#include "core/Box.h"

#include <optional>

class vtkImageData;

namespace vkern::vdb
{

/// Holds the rows of the matrix that takes a voxel's indices and a one to its place in the world.
using Transform = std::array<std::array<double, 4>, 3>;

/// Returns the transform that puts voxel `first` on the image's first point, or on the centre of
/// its first cell, with all lengths times `scale`. `whole` is the box of all voxels. Throws
/// InputError for voxels that OpenVDB would refuse.
Transform transformOf(
  vtkImageData* image, bool ofCells, const Index3& first, const Box& whole, double scale);

/// Gives the image a point at each voxel. The transform must be invertible.
void setGeometry(vtkImageData* image, const Transform& transform);

bool isInvertible(const Transform& transform);
bool isDiagonal(const Transform& transform);

/// Returns the voxel of `lattice` on which voxel zero of `other` lies, if both have the same
/// voxels.
std::optional<Index3> offsetIn(const Transform& lattice, const Transform& other);

} // namespace vkern::vdb
