// What DenseCpu.cxx and DenseGpu.cu give to the rest: the kernels between dense and sparse values.
#pragma once

#include "exec/Dispatch.h"
#include "sparse/Selector.h"

namespace vkern::sparse
{

/// One component of dense values, on the voxels from `origin` on.
struct Window
{
  View values;
  Index3 origin;

  VKERN_HOST_DEVICE Box box() const { return { origin, values.size }; }

  /// Also for a voxel outside, from which one inside can then be reached.
  VKERN_HOST_DEVICE Index offsetOf(const Index3& voxel) const
  {
    return values.offsetOf(minus(voxel, origin));
  }
};

struct MarkJob
{
  Window window;
  BlockLayout layout; // whose domain is the window
  Selector selector;

  /// Of all blocks of the layout. Unless this is the first job on them, their bits stay set.
  MaskWord* masks;
  bool isFirst;
};

/// Between the window and the values of those active voxels that lie in it.
struct MoveJob
{
  Window window;
  TopologyView topology;
  View packed; // from `firstPlace` on
  Index firstPlace;
  bool isToDense;
};

template <Target>
void markOn(const MarkJob& job, gpu::Stream queue);

template <Target>
void moveOn(const MoveJob& job, gpu::Stream queue);

/// Sets each value to the low bytes of `bits`.
template <Target>
void fillOn(const View& values, std::uint64_t bits, gpu::Stream queue);

} // namespace vkern::sparse
