// Reduces tiles to one state. A state is any type that starts empty, and whose include() adds the
// state of the values that follow it.
#pragma once

#include "exec/TileLoop.h"

#include <atomic>
#include <utility>

namespace vkern
{

/// A vector of states, such as one for each component or each bin, that is a state itself.
template <class State>
struct StateVector : std::vector<State>
{
  using std::vector<State>::vector;

  void include(const StateVector& later)
  {
    this->resize(std::max(this->size(), later.size()));
    for (std::size_t index = 0; index < later.size(); ++index)
    {
      (*this)[index].include(later[index]);
    }
  }
};

/// Merges states in their order, so that sums repeat exactly.
template <class State>
State combined(const std::vector<State>& parts)
{
  State whole;
  for (const State& part : parts)
  {
    whole.include(part);
  }
  return whole;
}

/// Calls `work` with each tile's number, a stage and an empty state, which it must fill by the time
/// the stage finishes. Returns the state of all tiles.
///
/// The states merge in a fixed binary tree, so the result does not depend on the threads, and
/// rounding errors grow with the logarithm of the size. Two neighbours merge as soon as both are
/// done, so few states hold memory at a time, and a state may be large.
template <class State, class Work>
State reduceTiles(Backend backend, Index tiles, const Progress& progress, Work work)
{
  std::vector<State> states(std::max<Index>(tiles, 1));
  std::vector<std::atomic<bool>> isHalfDone(tiles); // of each pair, at its right half's first tile
  const auto mergeFrom = [&](Index tile)
  {
    for (Index half = 1; half < tiles; half *= 2)
    {
      const Index left = tile & ~(2 * half - 1);
      if (const Index right = left + half; right < tiles)
      {
        if (!isHalfDone[right].exchange(true))
        {
          return; // the thread that finishes the other half goes on
        }
        states[left].include(std::exchange(states[right], State()));
      }
    }
  };
  forEachTile(backend, tiles, progress,
    [&](Index tile, Stage& stage)
    {
      work(tile, stage, states[tile]);
      stage.onFinish([&mergeFrom, tile] { mergeFrom(tile); });
    });
  return std::move(states.front());
}

} // namespace vkern
