// Defines the inputs of the kernels of reductions, projections and scans.
#pragma once

#include "core/Fills.h"
#include "core/View.h"

#include <cstdint>

namespace vkern::reduce
{

/// Holds a value of an array's own type, ready for comparing with whichever number holds that type.
struct Constant
{
  double real = 0;
  std::uint64_t whole = 0;
  float single = static_cast<float>(real);

  template <class Number>
  VKERN_HOST_DEVICE Number as() const
  {
    if constexpr (std::is_same_v<Number, float>)
    {
      return single;
    }
    return std::is_floating_point_v<Number> ? static_cast<Number>(real)
                                            : static_cast<Number>(whole);
  }
};

/// Both ends are included.
struct Bounds
{
  Constant lowest;
  Constant highest;
};

/// Holds one component of a tile, with the flags and fill values that mark its missing values.
struct Operand
{
  View values;
  View flags{}; // bytes, or no data
  std::uint8_t missingBits = 0;
  bool takesNan = false; // as a value, in what a scan along another axis gave
  int fillCount = 0;
  Constant fills[kMaxFills] = {};
  Constant smallestSentinel{ kSmallestSentinel, INT64_MAX }; // in the type of the values

  VKERN_HOST_DEVICE bool hasMarks() const { return fillCount > 0 || flags.data; }
};

/// Gives a length for each place on one axis of a tile.
struct Weights
{
  const double* table = nullptr; // without it, only the ends differ
  double first = 1;
  double inner = 1;
  double last = 1;
  Index lastPlace = 0;

  /// Returns the weight of number `index` of `count` places from `place` on. All must lie in the
  /// tile, and there must be no table.
  VKERN_HOST_DEVICE double inRun(Index place, int index, int count) const
  {
    return index == 0 && place == 0                      ? first
      : index == count - 1 && place + index == lastPlace ? last
                                                         : inner;
  }

  VKERN_HOST_DEVICE double at(Index place) const
  {
    if (table)
    {
      return table[place];
    }
    return place == 0 ? first : place == lastPlace ? last : inner;
  }
};

/// A kernel raises alarms for what it notices on its way. They are the bits of one word.
enum Alarm : std::uint8_t
{
  kOverflow = 1,
  kSentinelSized = 2,
  kUnstable = 4 // products grew so far that only the sequential order gives the defined result
};
using Alarms = unsigned;

} // namespace vkern::reduce
