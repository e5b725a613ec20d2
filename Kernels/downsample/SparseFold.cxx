#include "downsample/SparseFold.h"

namespace vkern::downsample
{
namespace
{

template <class T, class Number>
void foldComponent(const sparse::Lookup<T>& lookup, const std::vector<sparse::Span>& runs,
  const Index3& offset, const Box& tile, const Request& request, const Fold& fold)
{
  const Index3& size = fold.coarse.size;
  std::vector<State<Number>> states(product(size));
  std::vector<Index> active(states.size());
  bool isSuspect = false;
  const auto addVoxel = [&](const Index3& voxel, Index place)
  {
    const Box one{ minus(voxel, offset), { 1, 1, 1 } };
    if (const Box cube = holds(tile, one.origin) ? request.cubesOf(one) : Box(); !cube.isEmpty())
    {
      const Index number = flatten(minus(cube.origin, fold.coarse.origin), size);
      const T value = lookup.values[place * lookup.stride];
      states[number].add(fold.stateOf<Number>(value, false, isSuspect), fold.operation);
      ++active[number];
    }
  };
  for (const sparse::Span& run : runs)
  {
    for (Index block = run.first; block < run.end; ++block)
    {
      lookup.topology.forEachVoxel(block, addVoxel);
    }
  }

  const State<Number> background = fold.stateOf<Number>(lookup.background, false, isSuspect);
  for (Index number = 0; number < product(size); ++number)
  {
    const Index3 position = unflatten(number, size);
    const Box cube{ plus(position, fold.coarse.origin), { 1, 1, 1 } };
    const Index voxels =
      request.operation ? product(placesIn(request.cubes, cube).intersection(tile).size) : 1;
    const Index inactive = voxels - active[number];
    const auto times = static_cast<Number>(fold.operation == Operation::Mean ? inactive : 1);
    if (inactive > 0)
    {
      states[number].add({ background.value * times, background.count * inactive }, fold.operation);
    }
    fold.put(position, states[number]);
  }
  *fold.alarm |= isSuspect;
}

} // namespace

void foldSparse(const sparse::BlockMap& map, const Index3& offset, const Box& tile,
  const Request& request, const std::vector<Fold>& folds)
{
  const std::vector<sparse::Span> runs = map.topology.runsIn(tile.movedBy(offset));
  for (int component = 0; component < static_cast<int>(folds.size()); ++component)
  {
    visitNumbers(map.channels.front().format.type, folds[component].operation,
      [&](auto value, auto number)
      {
        foldComponent<decltype(value), decltype(number)>(
          map.lookup<decltype(value)>(0, component), runs, offset, tile, request, folds[component]);
      });
  }
}

} // namespace vkern::downsample
