// Adapts the format of channels on the host to their values, with a wider type or a fill value.
#pragma once

#include "ranks/Ranks.h"
#include "sparse/BlockMap.h"

namespace vkern::sparse
{

/// Returns the channel with the same values and background in a type that holds them.
Channel converted(const Channel& channel, ScalarType type);

/// Tells whether an integer type holds the number exactly.
bool holdsInteger(ScalarType type, double number);

/// Returns `format` in an integer type that is wider, if there is one, and with one fill value at
/// the end of that type.
Format withWiderFill(const Format& format);

/// Returns the integer `format` with a fill value as its background. This is one that it has, or
/// else a new one that no value of any rank's `channels` equals. Types of 8 and 16 bits become
/// wider for that. Collective.
Format withMissingBackground(
  Format format, const std::vector<const Channel*>& channels, const Ranks& ranks);

/// Returns the result of `sum`, whose first channels are sums of `arrays`. Where a float32 sum
/// overflows on any rank, that array is converted to double and `sum` is called again. Collective.
BlockMap sumWithoutOverflow(
  std::vector<Channel>& arrays, const std::function<BlockMap()>& sum, const Ranks& ranks);

} // namespace vkern::sparse
