// Reads a sparse volume for its reduction or projection.
#pragma once

#include "reduce/Operators.h"
#include "reduce/Volume.h"
#include "sparse/BlockMap.h"
#include "sparse/Column.h"

#include <numeric>

namespace vkern::reduce
{

namespace scalar = VKERN_TARGET_NAMESPACE; // the dense kernels' operators, one value at a time

inline constexpr Index kVoxelsPerTile = 1 << 16;

/// Reads one component of a map, as samples for the operators.
class Sampler
{
public:
  Sampler(const sparse::Channel& channel, const Operand& operand, int component)
    : values_(channel.views()[component])
    , background_(channel.format.backgroundViews()[component])
    , operand_(operand)
  {
  }

  /// Returns the sample of the active voxel at `place`, or of the background for kAbsent.
  template <class Number>
  scalar::Sample<Number, 1> sample(Index place, Index position, double weight) const
  {
    const Number value =
      place == sparse::kAbsent ? background_.read<Number>(0) : values_.read<Number>(place);
    bool isPresent = value == value;
    for (int fill = 0; fill < operand_.fillCount; ++fill)
    {
      isPresent &= value != operand_.fills[fill].as<Number>();
    }
    return { value, isPresent, position, weight };
  }

private:
  sparse::Column values_;
  sparse::Column background_;
  const Operand& operand_;
};

/// Holds the lengths that the entries along an axis stand for.
struct Lengths
{
  Lengths(const Volume& volume, int axis, Stage& host)
    : each(
        volume.spacing[axis].weights(Spacing::Measure::Length, 0, volume.size[axis], false, host))
  {
    const Index count = volume.size[axis];
    const double even = count == 1
      ? each.first
      : each.first + each.last + each.inner * static_cast<double>(count - 2);
    total = each.table ? std::accumulate(each.table, each.table + count, 0.0) : even;
  }

  Weights each;
  double total;
};

inline Operand operandOf(const Volume& volume, const Fills& fills)
{
  return OperandReader(volume.pieces.front(), fills).withoutValues({});
}

} // namespace vkern::reduce
