// The arrays that VTK cannot use in another form than its own.
#pragma once

#include "ArraySelection.h"
#include "vtkOnDemandArray.h"

namespace vkern
{

/// Empty for an array that can be compressed or made sparse.
std::string whyKeptPlain(const VolumeArray& array);

/// VTK reads arrays that it does not know as doubles, and rounds negative interpolated integers
/// one too low. Empty if neither can harm these values.
std::string whyKeptExpanded(int vtkType, const Comparison& measured);

/// An on-demand array with the type and labels of `like`, or a plain view of one where VTK needs
/// that.
vtkSmartPointer<vtkDataArray> newStoredArray(
  vtkDataArray* like, const StoredForm& stored, Backend backend);

} // namespace vkern
