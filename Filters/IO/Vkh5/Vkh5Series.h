// The steps of a series in one .vkh5 file, and the time axis that other programs see of them.
#pragma once

#include "IO/Hdf5Output.h"
#include "IO/Vkh5/Vkh5Object.h"

namespace vkern::vkh5
{

bool isSeries(const h5::Node& file);
std::vector<double> timesIn(const h5::Node& file);
h5::Node stepIn(const h5::Node& file, Index step);

/// Returns the time of the next step, which is the next whole number if none is given. Throws
/// InputError unless `step` can follow the steps in the file. What it has in common with the last
/// of them becomes links.
double prepareStep(const h5::Output& output, Object& step, std::optional<double> time);

/// Stores the step, whose chunks are written.
void storeStep(h5::Output& output, Object step, double time);

} // namespace vkern::vkh5
