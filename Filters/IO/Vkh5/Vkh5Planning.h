// Turns a dataset with all its blocks into the objects of a .vkh5 file.
#pragma once

#include "IO/Vkh5/Vkh5Grids.h"

namespace vkern::vkh5
{

/// Returns this rank's part. Throws InputError for data that the format cannot hold. Collective.
Object writeDataset(vtkDataObject* data, const Writing& writing, const Ranks& ranks);

} // namespace vkern::vkh5
