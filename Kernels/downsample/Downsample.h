// Makes one value of each cube of a volume.
#pragma once

#include "downsample/Cubes.h"
#include "reduce/Lines.h"
#include "reduce/Volume.h"

namespace vkern::downsample
{

struct Request
{
  Cubes cubes;

  /// Is Mean, Min or Max. Without an operation, each cube gives the value at its number times the
  /// factor, and the cubes must have no shift.
  std::optional<reduce::Operation> operation;
  Missing missing{};

  ScalarType resultTypeOf(ScalarType type) const;

  /// Returns the cubes that take values from a box of the volume.
  Box cubesOf(const Box& box) const;
};

/// Fills the `places`, which are boxes of cubes and may overlap. Only their cubes are read. A cube
/// without values gives the first fill value, unless it is a mean or there is none: then it gives
/// NaN, or zero in an integer type. Returns the fill values that were skipped. Collective.
Fills downsample(const reduce::Volume& volume, const Request& request,
  const std::vector<RankBox>& places, Backend backend, const Progress& progress = {});

} // namespace vkern::downsample
