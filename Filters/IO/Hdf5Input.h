// Opens an HDF5 file so that its values can be read later, from any threads and without HDF5.
#pragma once

#include "IO/Hdf5.h"
#include "IO/InputFile.h"

namespace vkern::h5
{

/// HDF5 reads the file's structure through an InputFile. The functions below take only nodes of
/// such a file.
Node openInput(const std::string& path);

std::shared_ptr<const InputFile> inputOf(const Node& node);

/// Returns where a chunk lies, in constant time and without reading it. The range is empty if the
/// chunk is absent, or has not passed through the dataset's filters.
FileRange locateChunk(const Dataset& dataset, const Dims& corner);

} // namespace vkern::h5
