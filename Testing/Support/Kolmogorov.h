#pragma once

#include "Support/Field.h"

namespace vkern::testing
{

/// Generates a periodic float32 cube of unit variance that resembles a well-resolved simulation of
/// turbulence. Its energy falls as wavenumber^(-5/3), and faster near the grid spacing, where
/// viscosity takes over.
Field kolmogorovCube(Index side, std::uint64_t seed);

} // namespace vkern::testing
