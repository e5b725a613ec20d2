// Has HDF5 store the objects of a .vkh5 file, once their chunks are written.
#pragma once

#include "IO/Hdf5Output.h"
#include "IO/Vkh5/Vkh5Object.h"

namespace vkern::vkh5
{

/// Ends the link of an array's group if its own link is that of a facade.
inline constexpr std::string_view kStoredEnding = "%stored";

/// Stores an object and all below it.
void store(h5::Output& output, const h5::Node& parent, const Object& object);

/// Gives a dataset, or a row of one, the chunks of `object` and all that describes them.
void storeChunks(h5::Output& output, const h5::Dataset& dataset, const Object& object);

/// Returns what holds the values of the array with that link, which is never a facade.
h5::Node arrayIn(const h5::Node& parent, const std::string& link);

/// Returns the links of a group's arrays, in their order.
std::vector<std::string> arrayLinksIn(const h5::Node& group);

} // namespace vkern::vkh5
