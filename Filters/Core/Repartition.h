#pragma once

#include "ranks/Ranks.h"

class vtkDataObject;

namespace vkern
{

/// Splits `data` as a source would, if it is one grid with plain arrays and some ranks have no
/// piece of it. Stock filters such as Resample To Image give wrong values where a rank has no
/// piece. A grid with bits or strings stays as it is. Collective.
void repartition(vtkDataObject* data, int ghostLayers, const Ranks& ranks);

} // namespace vkern
