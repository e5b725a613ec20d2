// Where a lossy array differs from its original.
#pragma once

#include "source/Source.h"

#include <vtkSmartPointer.h>

#include <string>

class vtkDataArray;

namespace vkern
{

/// `decoded` minus `original`, and zero where that is not finite. It is float for floats, and else
/// double. It is sparse if both are.
vtkSmartPointer<vtkDataArray> errorFieldOf(const std::shared_ptr<const Source>& original,
  const std::shared_ptr<const Source>& decoded, const std::string& name);

} // namespace vkern
