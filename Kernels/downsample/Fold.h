// The arithmetic of downsampling, for both back ends.
#pragma once

#include "downsample/Cubes.h"
#include "exec/Gpu.h"
#include "reduce/Lines.h"

#include <cmath>
#include <limits>

namespace vkern::downsample
{

using reduce::Operation; // Mean, Min or Max

/// The state of some values of one cube. A state of all zero bytes is empty.
template <class Number>
struct State
{
  Number value;
  Index count;

  VKERN_HOST_DEVICE void add(const State& later, Operation operation)
  {
    if (operation == Operation::Mean)
    {
      value += later.value;
    }
    else
    {
      const bool wins = operation == Operation::Max ? later.value > value : later.value < value;
      value = (later.count > 0) & (wins | (count == 0)) ? later.value : value;
    }
    count += later.count;
  }
};

inline constexpr Index kStateBytes = sizeof(State<double>);

template <class T>
using WideOf = std::conditional_t<std::is_floating_point_v<T>, double,
  std::conditional_t<std::is_signed_v<T>, std::int64_t, std::uint64_t>>;

/// Calls `function` with a zero of `type`, and a zero of the Number that its states hold.
template <class Function>
void visitNumbers(ScalarType type, Operation operation, Function function)
{
  visit(type,
    [&](auto zero)
    {
      operation == Operation::Mean ? function(zero, 0.0) : function(zero, WideOf<decltype(zero)>{});
    });
}

/// Describes the work on one component of a tile.
struct Fold
{
  Operation operation;
  reduce::Operand operand;
  Cubes cubes{};
  Index3 origin{}; // of the operand's values in the lattice
  Box coarse{};    // the cubes that the values touch

  /// If `states` is not null, it receives the states of the cubes, and there is no result.
  View result{};
  void* states = nullptr;

  /// Is set to one if a value is large enough to be a sentinel.
  reduce::Alarms* alarm = nullptr;

  /// Returns where a cube starts in the operand. The cubes count from the first in `coarse`.
  VKERN_HOST_DEVICE Index startOf(int axis, Index cube) const
  {
    const Index place = cubes[axis].startOf(coarse.origin[axis] + cube) - origin[axis];
    const Index end = operand.values.size[axis];
    return place < 0 ? 0 : place > end ? end : place;
  }

  /// Returns the state of one value, which is empty if the value is missing.
  template <class Number, class T>
  VKERN_HOST_DEVICE State<Number> stateOf(T value, bool isBlank, bool& isSuspect) const
  {
    bool isPresent = !isBlank;
    for (int fill = 0; fill < operand.fillCount; ++fill)
    {
      isPresent &= value != operand.fills[fill].as<T>();
    }
    if constexpr (std::is_floating_point_v<T>)
    {
      isPresent &= !std::isnan(value);
      isSuspect |= isPresent & (std::abs(value) >= operand.smallestSentinel.as<T>());
    }
    else
    {
      isSuspect |= isPresent & (value >= operand.smallestSentinel.as<WideOf<T>>());
    }
    return { static_cast<Number>(isPresent ? value : T{}), isPresent };
  }

  template <class Number, class T>
  VKERN_HOST_DEVICE State<Number> stateAt(const Index3& position, bool& isSuspect) const
  {
    const bool isBlank =
      operand.flags.data && (*operand.flags.at<std::uint8_t>(position) & operand.missingBits);
    return stateOf<Number>(*operand.values.at<T>(position), isBlank, isSuspect);
  }

  /// Writes the state or the value of the cube at `position` in `coarse`.
  template <class Number>
  VKERN_HOST_DEVICE void put(const Index3& position, const State<Number>& state) const
  {
    if (states)
    {
      static_cast<State<Number>*>(states)[flatten(position, coarse.size)] = state;
      return;
    }
    // A true mean could equal a fill value, so means have NaN in their gaps.
    const bool isMean = operation == Operation::Mean;
    const Number value = state.count > 0
      ? (isMean ? state.value / static_cast<Number>(state.count) : state.value)
      : operand.fillCount > 0 && !isMean ? operand.fills[0].as<Number>()
                                         : std::numeric_limits<Number>::quiet_NaN();
    visit(result.type, [&](auto zero)
      { *result.at<decltype(zero)>(position) = static_cast<decltype(zero)>(value); });
  }
};

/// Both kernels first fold each column of a cube along y and z, and then its columns along x. So
/// they give the same sums.
void foldOnCpu(const Fold& fold);
void foldOnGpu(const Fold& fold, gpu::Stream stream);

} // namespace vkern::downsample
