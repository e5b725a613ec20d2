#pragma once

#include "IO/Hdf5.h"

namespace vkern::h5
{

/// Creates an HDF5 file, or opens the one that it made before, and has `fill` write its contents.
/// That is given the root, and a function that throws InputError once a write has failed, as this
/// does at the end.
///
/// HDF5 never learns of such a failure: it cannot close a file after one, and crashes at exit.
void writeFile(const std::string& path, bool isNew,
  const std::function<void(const Node& root, const std::function<void()>& requireWritten)>& fill);

} // namespace vkern::h5
