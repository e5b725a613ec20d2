#pragma once

#include "core/Box.h"

#include <memory>
#include <vector>

namespace vkern::benchmark
{

/// The peer of insertion: CUB's radix sort, on no more key bits than the domain needs, and its
/// reduce-by-key. It gives a sorted list of voxels and their sums. Defined only if gpu::kBuilt.
class CubBinning
{
public:
  /// For float32 positions and values in GPU memory, in a cube of `side` voxels of size one.
  CubBinning(const float* positions, const float* values, Index count, Index side);

  /// Works in memory that it already has, and waits for the result.
  void run() const;

  /// Each voxel's place in the cube, x fastest, with its sum.
  std::vector<std::pair<Index, float>> result() const;

private:
  struct State;
  std::shared_ptr<State> state_;
};

} // namespace vkern::benchmark
