#pragma once

#include "ranks/Ranks.h"

class vtkDataObject;

namespace vkern
{

/// If `data` is one grid with plain arrays, and some ranks have no piece of it, splits it as a
/// source would. Stock filters such as Resample To Image give wrong values where a rank has no
/// piece. A grid with bits or strings stays as it is.
void repartition(vtkDataObject* data, int ghostLayers, const Ranks& ranks);

} // namespace vkern
