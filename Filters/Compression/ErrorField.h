// Shows where a lossy array differs from its original.
#pragma once

#include "source/Source.h"

#include <vtkSmartPointer.h>

#include <string>

class vtkDataArray;

namespace vkern
{

/// Returns `decoded` minus `original`, and zero where the original is not finite. The result is
/// float for floats, and else double. It is sparse if both inputs are.
vtkSmartPointer<vtkDataArray> errorFieldOf(const std::shared_ptr<const Source>& original,
  const std::shared_ptr<const Source>& decoded, const std::string& name);

} // namespace vkern
