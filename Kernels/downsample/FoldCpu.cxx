#include "downsample/Fold.h"

#include <vector>

namespace vkern::downsample
{
namespace
{

/// The fold is a copy, so that the compiler knows that no store changes it.
template <class T, class Number>
void foldTile(const Fold fold) // NOLINT(performance-unnecessary-value-param)
{
  const Index width = fold.operand.values.size[0];
  std::vector<State<Number>> columns;
  bool isSuspect = false;
  for (Index row = 0; row < fold.coarse.size[1] * fold.coarse.size[2]; ++row)
  {
    Index3 cube{ 0, row % fold.coarse.size[1], row / fold.coarse.size[1] };
    columns.assign(width, {});
    for (Index z = fold.startOf(2, cube[2]); z < fold.startOf(2, cube[2] + 1); ++z)
    {
      for (Index y = fold.startOf(1, cube[1]); y < fold.startOf(1, cube[1] + 1); ++y)
      {
        for (Index x = 0; x < width; ++x)
        {
          columns[x].add(fold.stateAt<Number, T>({ x, y, z }, isSuspect), fold.operation);
        }
      }
    }
    for (Index x = 0; cube[0] < fold.coarse.size[0]; ++cube[0])
    {
      State<Number> state{};
      for (const Index end = fold.startOf(0, cube[0] + 1); x < end; ++x)
      {
        state.add(columns[x], fold.operation);
      }
      fold.put(cube, state);
    }
  }
  *fold.alarm |= isSuspect;
}

} // namespace

void foldOnCpu(const Fold& fold)
{
  visitNumbers(fold.operand.values.type, fold.operation,
    [&](auto value, auto number) { foldTile<decltype(value), decltype(number)>(fold); });
}

} // namespace vkern::downsample
