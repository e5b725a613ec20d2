#pragma once

#include "IO/Hdf5.h"

namespace vkern::h5
{

/// Creates an HDF5 file, or opens a file that this function made before, and has `fill` write its
/// contents. `fill` is given the root, and a function that throws InputError once a write has
/// failed. The same error is thrown at the end.
///
/// HDF5 never learns of a failed write, because it then cannot close the file, and crashes at exit.
void writeFile(const std::string& path, bool isNew,
  const std::function<void(const Node& root, const std::function<void()>& requireWritten)>& fill);

} // namespace vkern::h5
