// Declares the kernels of MapCpu.cxx and MapGpu.cu. Both compile the same definitions, which stand
// in Binning.h, Overlaying.h, DenseCombining.h and Dilation.h.
#pragma once

#include "core/Error.h"
#include "exec/Gpu.h"
#include "sparse/MapOperations.h"

namespace vkern::sparse
{

/// Holds a channel's values, and for each voxel of another topology its place among them, or
/// kAbsent.
struct Placed
{
  const Channel* channel = nullptr;
  const Index* places = nullptr;
};

/// Holds one array of one grid, as its dense volume has it at the voxels of another topology.
struct DenseOperand
{
  Placed active{};

  /// Holds a tuple for each box in which the grid has the array. It is null if there is no such
  /// box.
  const Channel* backgrounds = nullptr;

  /// Holds the number of each voxel's box, or kAbsent. It is null if all voxels lie in the first
  /// box.
  const int* covers = nullptr;
};

struct DenseCombination
{
  Channel channel;
  bool exceedsFloat32 = false;

  /// Tells whether a result equals a fill value, or a missing integer has no fill value.
  bool needsOtherFill = false;
};

template <Space In>
struct MapKernels
{
  /// Returns the topology of the candidate blocks that have an active voxel. Without `keys`, the
  /// candidates' keys count from zero.
  static Topology compact(
    const BlockLayout& layout, Index candidates, const Key* keys, const MaskWord* masks);

  static Topology overlaid(
    const Topology& first, const Topology& second, Overlay overlay, const Box& domain);
  static Topology unblanked(const Topology& topology, const Blanks& blanks);
  static Storage<Index> placesIn(const Topology& from, const Topology& of);

  /// Combines two channels voxel by voxel. Where neither has a value, the result has its
  /// background.
  static Channel combine(const Format& format, Index voxels, const Placed& first,
    const Placed& second, Operation operation);

  /// Returns, for each active voxel, the number of the first box that holds it. That is kAbsent if
  /// there is none, or if the voxel is blanked.
  static Storage<int> coversOf(
    const Topology& topology, const std::vector<Box>& boxes, const Topology& blanked);

  /// Combines two arrays by the rules of VolumeMerge.
  static DenseCombination combineDense(const Format& format, bool isZeroOutside, Index voxels,
    const DenseOperand& first, const DenseOperand& second, Operation operation);

  /// Dilates along one axis, by at most a block's side.
  static Topology dilate(const Topology& topology, int axis, int below, int above);

  static Storage<Index3> voxelsOf(const Topology& topology, const Index3& offset);

  static BlockMap bin(const Points& points, const std::vector<Attribute>& attributes,
    Operation operation, const BlockLayout& layout, const std::string& countName);
};

/// Calls `work` with the MapKernels of `space`, and waits for them.
template <class Work>
auto withKernels(Space space, Work work)
{
  if (space == Space::Host)
  {
    return work(MapKernels<Space::Host>{});
  }
  if constexpr (gpu::kBuilt)
  {
    auto result = work(MapKernels<Space::Device>{});
    gpu::synchronize(gpu::threadStream());
    return result;
  }
  throw DeviceError(gpu::whyUnavailable());
}

} // namespace vkern::sparse
