#pragma once

#include "source/Source.h"
#include "zfp/codec/Codec.h"

namespace vkern::zfp
{

/// Gives some boxes of an array.
using Sampler = std::function<Sources(const std::vector<Box>&)>;

/// ZFP's real error is far below its tolerance, so a looser one with some corrections is smaller.
/// This gives each component's coding the tolerance at which a fixed sample of an array of `size`
/// takes the fewest bits under its guarantee, or makes it lossless where that takes fewer still.
void chooseTolerances(const Index3& size, const Sampler& sample, std::vector<Coding>& codings);

} // namespace vkern::zfp
