// The group /VTKHDF, by which this plugin and VTKHDF's reader know a file.
#pragma once

#include "IO/Vkh5/Vkh5Object.h"

namespace vkern::vkh5
{

inline constexpr const char* kRoot = "VTKHDF";

/// VTKHDF's reader refuses this Type. It would take some of the true ones for empty datasets.
inline constexpr const char* kForeignType = "VolumeKernels";

/// Adds the versions to a dataset's attributes, and changes those that VTKHDF's reader would
/// misread.
void describeRoot(Object& root, bool isSeries);

/// Returns the attribute that has the true value of one which may have been changed so.
std::string trueKeyOf(const h5::Node& node, const std::string& key);

/// Throws InputError unless the file has a version that is known here.
h5::Node rootOf(const h5::Node& file);

} // namespace vkern::vkh5
