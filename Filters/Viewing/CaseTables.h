// VTK's tables of marching cubes and squares, as the kernels take them.
#pragma once

#include "contour/Job.h"

namespace vkern
{

/// Returns the table for a grid with `dims` axes longer than one. Triangles face the lower values.
contour::CaseTable caseTableFor(int dims, bool isLeftHanded);

} // namespace vkern
