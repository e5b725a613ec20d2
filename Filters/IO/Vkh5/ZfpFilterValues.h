// The values of HDF5's filter 32013, H5Z-ZFP, are a version word and then the header of a chunk's
// stream.
#pragma once

#include "IO/Hdf5.h"
#include "zfp/stream/StreamHeader.h"

namespace vkern::h5
{

std::vector<unsigned> filterValuesOf(const zfp::StreamFormat& format);

/// Returns the format of the dataset's streams. Throws InputError unless ZFP is the dataset's only
/// filter, and the header matches `chunk` and the dataset's type.
zfp::StreamFormat chunkFormatOf(const Dataset& dataset, const Index3& chunk);

} // namespace vkern::h5
