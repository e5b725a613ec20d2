// Decides which values make a voxel active.
#pragma once

#include "sparse/BlockMap.h"

namespace vkern::sparse
{

/// Every criterion on every type is an interval of the values' bits, so that a kernel needs to know
/// only their width. Flipping the lower bits of negative floats puts floats in the integers' order.
struct Selector
{
  std::uint64_t flipped = 0;
  std::uint64_t lowest = 0;
  std::uint64_t span = 0;
  bool takesInside = false;

  template <class Word>
  VKERN_HOST_DEVICE Word ordered(Word bits) const
  {
    const bool isNegative = static_cast<std::make_signed_t<Word>>(bits) < 0;
    return bits ^ (isNegative ? static_cast<Word>(flipped) : Word{});
  }

  template <class Word>
  VKERN_HOST_DEVICE bool isInside(Word bits) const
  {
    return static_cast<Word>(ordered(bits) - static_cast<Word>(lowest)) <= static_cast<Word>(span);
  }
};

/// Returns a selector for each component. It takes the values that differ from the background in
/// any bit. With a tolerance above zero and a finite background, it takes the values that are NaN
/// or further from the background than that.
std::vector<Selector> awayFromBackground(const Format& format, double tolerance);

/// Returns a selector for each component, which takes the values from `lowest` to `highest`.
std::vector<Selector> inRange(const Format& format, double lowest, double highest);

/// Calls `function` with a zero of the unsigned integer that is as wide as `type`.
template <class Function>
decltype(auto) visitWord(ScalarType type, Function&& function)
{
  const Index bytes = sizeOf(type);
  return bytes == 4 ? function(std::uint32_t{})
    : bytes == 8    ? function(std::uint64_t{})
    : bytes == 2    ? function(std::uint16_t{})
                    : function(std::uint8_t{});
}

} // namespace vkern::sparse
