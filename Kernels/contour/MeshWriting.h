// Writes the points and cells of a counted surface into a mesh.
#pragma once

#include "contour/Mesh.h"
#include "contour/Surface.h"

namespace vkern::contour
{

/// The numbers of a surface's first point and cell in its mesh.
struct Start
{
  Index point = 0;
  Index cell = 0;
  Index cellOfItsKind = 0;
};

/// Fills the surface's part of each array, and widens the arrays' ranges.
void write(const Surface& surface, const Start& start, Mesh& mesh, const Progress& progress);

} // namespace vkern::contour
