#pragma once

#include "Support/Field.h"

namespace vkern::testing
{

/// A periodic float32 cube of unit variance, like a well resolved simulation of turbulence: its
/// energy falls as wavenumber^(-5/3), and faster where viscosity takes over near the grid's
/// spacing.
Field kolmogorovCube(Index side, std::uint64_t seed);

} // namespace vkern::testing
