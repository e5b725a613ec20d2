// The arrays that VTK cannot use in another form than its own.
#pragma once

#include "Volume.h"
#include "measure/Comparison.h"

namespace vkern
{

/// Empty for an array that can be compressed or made sparse.
std::string whyKeptPlain(const VolumeArray& array);

/// VTK reads arrays that it does not know as doubles, and rounds negative interpolated integers
/// one too low. Empty if neither can harm these values.
std::string whyKeptExpanded(int vtkType, const Interval& range);

} // namespace vkern
