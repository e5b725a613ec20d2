// Joins the states of cubes that reach into several tiles, pieces or ranks.
#pragma once

#include "downsample/Fold.h"
#include "source/Exchange.h"

namespace vkern::downsample
{

/// Holds what one tile adds to a box of cubes.
struct Partial
{
  Box cubes;
  std::vector<std::byte> states; // of one component after the other

  /// Returns a copy of the states in `box`, which must lie in `cubes`.
  Partial crop(const Box& box) const;

  auto fields() { return std::tie(cubes, states); }
};

/// Joins the partials in their order, and writes their cubes into the places on this rank. They
/// must have all values of those cubes. `model` has the operation, the type and the fill values.
void finish(
  const std::vector<Partial>& partials, const Fold& model, const std::vector<RankBox>& places);

/// Sends each partial to the ranks that have a place with some of its cubes, and returns those for
/// this rank, in the order of the ranks. Collective.
std::vector<Partial> exchange(
  const std::vector<Partial>& partials, const std::vector<RankBox>& places, const Ranks& ranks);

} // namespace vkern::downsample
