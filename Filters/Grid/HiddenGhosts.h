// Tells the ghost layers that are marked as hidden, as Conduit's are, from blanking.
#pragma once

#include "ranks/Ranks.h"

#include <vtkSmartPointer.h>

class vtkDataObject;

namespace vkern
{

/// Returns `data`, or a shallow copy in which its hidden ghost layers are marked as duplicates.
///
/// An outer layer of a grid is a ghost layer if all of it is hidden, other grids with the same
/// arrays cover it, and the grids no longer overlap without such layers. Collective.
vtkSmartPointer<vtkDataObject> withHiddenGhostsAsDuplicates(
  vtkDataObject* data, const Ranks& ranks);

} // namespace vkern
