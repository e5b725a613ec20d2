#pragma once

#include "runtime/Source.h"
#include "zfp/Codec.h"

namespace vkern::zfp
{

/// ZFP's real error is far below its tolerance, so a looser one with some corrections is smaller.
/// This gives each component's coding the tolerance at which a fixed sample of `source` takes the
/// fewest bits under its guard, or makes it lossless where that takes fewer still.
void chooseTolerances(const Source& source, std::vector<Coding>& codings);

} // namespace vkern::zfp
