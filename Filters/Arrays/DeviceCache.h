// Keeps what the GPU has been sent of an array, for the next filter or the next Apply.
#pragma once

#include "source/Source.h"

class vtkDataArray;

namespace vkern
{

/// Does what sourceOf() does, but a large plain array leaves a copy on the GPU when the GPU reads
/// it. The copy is used for as long as the array has the same bytes. Batch runs and simulations
/// keep no copies.
std::shared_ptr<const Source> sourceFor(Backend backend, vtkDataArray* array, const Index3& size);

/// Keeps no copies from now on. A batch run changes no parameters, so it would never use a copy.
void disableDeviceCache();

} // namespace vkern
