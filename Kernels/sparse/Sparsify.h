// Turns dense arrays into a block map: it first finds the active voxels, and then gathers their
// values.
#pragma once

#include "measure/ValueRanges.h"
#include "source/Exchange.h"
#include "sparse/Selector.h"

namespace vkern::sparse
{

/// A voxel is active where any component of any criterion's array is selected.
struct Criterion
{
  std::shared_ptr<const Source> source;
  std::vector<Selector> selectors;
};

/// Returns the most common tuple in a fixed sample of the box around all pieces, and of several
/// that are equally common the median. The sample does not depend on how the box is split. Where
/// that tuple is only a sample of noise within `tolerance`, and zero is near about as many, it
/// returns zero. Collective.
Tuple mostCommonTuple(
  const std::vector<Piece>& pieces, const Ranks& ranks = {}, double tolerance = 0);

Workload workloadOf(const std::vector<Criterion>& criteria);

/// Returns a topology on the host. The sources must cover the layout's domain, and are read tile by
/// tile.
Topology findActive(const std::vector<Criterion>& criteria, const BlockLayout& layout,
  Backend backend, const Progress& progress = {});

/// Returns the active voxels' values on the host, from a source that covers the domain. Only tiles
/// with active voxels are read. The values' ranges go to `measured`, if that is given.
Channel gather(const Topology& topology, const Source& source, Format format, Backend backend,
  const Progress& progress = {}, ValueRanges* measured = nullptr);

struct DeviceArray
{
  Components values;
  Format format;
  std::vector<Selector> selectors; // none if the array has no say in the topology
};

/// Does both steps for arrays in GPU memory, and leaves the map there. At least one array must have
/// selectors.
BlockMap sparsifyOnDevice(const std::vector<DeviceArray>& arrays, const BlockLayout& layout);

} // namespace vkern::sparse
