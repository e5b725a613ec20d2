// The arrays that VTK cannot use in another form than its own.
#pragma once

#include "Arrays/ArraySelection.h"
#include "Arrays/vtkOnDemandArray.h"

namespace vkern
{

/// Empty for an array that can be compressed or made sparse.
std::string whyKeptPlain(const VolumeArray& array);

/// Returns an on-demand array with the type and labels of `like`.
vtkSmartPointer<vtkDataArray> newStoredArray(
  vtkDataArray* like, const StoredForm& stored, Backend backend);

} // namespace vkern
