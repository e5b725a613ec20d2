#pragma once

#include "source/Source.h"
#include "zfp/codec/Codec.h"

namespace vkern::zfp
{

/// Returns the values in some boxes of an array.
using Sampler = std::function<Sources(const std::vector<Box>&)>;

/// Gives each component's coding the tolerance at which a fixed sample of an array of `size` takes
/// the fewest bits under its guarantee, or makes the coding lossless where that takes fewer still.
/// ZFP's real error is far below its tolerance, so a looser tolerance with some corrections is
/// smaller.
void chooseTolerances(const Index3& size, const Sampler& sample, std::vector<Coding>& codings);

} // namespace vkern::zfp
