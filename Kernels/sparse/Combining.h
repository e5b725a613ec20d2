// Defines the operators by which values that meet in a voxel become one.
#pragma once

#include "core/Error.h"
#include "exec/Loops.h"
#include "sparse/Column.h"
#include "sparse/MapOperations.h"

namespace vkern::sparse
{
inline namespace VKERN_LOOP_NAMESPACE
{

/// Holds any sum of 64-bit integers of either sign. So values of all ten types are combined as one
/// of two: this or double.
using WideInteger = __int128;

/// Holds the values of one voxel so far. While all are missing, it holds the last value.
template <class Number>
struct Combined
{
  Number value = 0;
  int count = 0;
};

struct Combiner
{
  Operation operation;
  const double* fills;
  int fillCount;
  int* overflow;

  template <class Number>
  VKERN_HOST_DEVICE Combined<Number> one(Number value) const
  {
    bool isMissing = value != value;
    for (int fill = 0; fill < fillCount; ++fill)
    {
      const bool standsForLargest = // of a 64-bit integer type, which no double holds
        !std::is_floating_point_v<Number> && (fills[fill] == 0x1p63 || fills[fill] == 0x1p64);
      isMissing |= value == static_cast<Number>(fills[fill]) - standsForLargest;
    }
    return { value, isMissing ? 0 : 1 };
  }

  template <class Number>
  VKERN_HOST_DEVICE Combined<Number> both(
    const Combined<Number>& earlier, const Combined<Number>& later) const
  {
    if (earlier.count == 0 || later.count == 0)
    {
      return earlier.count == 0 ? later : earlier;
    }
    const Number a = earlier.value;
    const Number b = later.value;
    const bool keepsEarlier =
      (operation == Operation::Min && a <= b) || (operation == Operation::Max && a >= b);
    const bool adds = operation == Operation::Sum || operation == Operation::Mean;
    const Number chosen = keepsEarlier ? a : b;
    return { adds ? a + b : chosen, earlier.count + later.count };
  }

  template <class Number>
  VKERN_LOOP_BODY void store(const Combined<Number>& all, const Column& result, Index item) const
  {
    if (operation == Operation::Mean && all.count > 1)
    {
      result.write(item, static_cast<double>(all.value) / all.count);
    }
    else if (!result.write(item, all.value) && operation != Operation::Mean)
    {
      raise(overflow);
    }
  }
};

/// Calls `work` with a Combiner for a result of `format`, and a zero of the Number to combine as.
template <class Work>
void withCombiner(const Format& format, Operation operation, bool hasFloats, Work work)
{
  const Storage<double> fills(kSpace, format.fills);
  Combiner combiner{ operation, fills.data(), static_cast<int>(fills.count()), nullptr };
  if (hasFloats)
  {
    work(combiner, double{});
    return;
  }
  const Storage<int> overflow = loweredFlag();
  combiner.overflow = overflow.data();
  work(combiner, WideInteger{});
  if (overflow.fetch(0) != 0)
  {
    throw InputError("The integers of array '" + format.name +
      "' combine to one that is too large to keep exactly. Convert the array to double, or leave "
      "it out.");
  }
}

} // namespace VKERN_LOOP_NAMESPACE
} // namespace vkern::sparse
