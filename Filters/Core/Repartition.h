#pragma once

#include "ranks/Ranks.h"

class vtkDataObject;

namespace vkern
{

/// Splits `data` as a source would, if it is one grid with plain arrays, and some ranks have no
/// piece of it or none has the ghost layers that are wanted. Stock filters such as Resample To
/// Image and Gradient give wrong values otherwise. A grid with bits or strings stays as it is.
/// Collective.
void repartition(vtkDataObject* data, int ghostLayers, const Ranks& ranks);

} // namespace vkern
