// Declares the kernels of DenseCpu.cxx and DenseGpu.cu, which convert between dense and sparse
// values.
#pragma once

#include "exec/Dispatch.h"
#include "sparse/Selector.h"

namespace vkern::sparse
{

/// Views one component of dense values, on the voxels from `origin` on.
struct Window
{
  View values;
  Index3 origin;

  VKERN_HOST_DEVICE Box box() const { return { origin, values.size }; }

  /// Returns a voxel's offset. The voxel may lie outside, so that one inside can be reached from
  /// it.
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

  /// Points to the masks of all blocks of the layout. Unless this is the first job on them, their
  /// bits stay set.
  MaskWord* masks;
  bool isFirst;
};

/// Copies between the window and the packed values of the active voxels that lie in it.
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
