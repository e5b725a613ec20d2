#pragma once

#include "measure/Comparison.h"
#include "sparse/BlockMap.h"

namespace vkern::sparse
{

/// One channel of a map on the host, read as a dense array over the map's domain. Reading a box
/// takes only the blocks that it touches.
class SparseArray : public Source
{
public:
  SparseArray(const Topology& topology, const Channel& channel);

  /// `values` is a row of the active voxels' tuples, in any stored form.
  SparseArray(const Topology& topology, Format format, std::shared_ptr<const Source> values);

  const Topology& topology() const { return topology_; }
  const Format& format() const { return format_; }
  const std::shared_ptr<const Source>& values() const { return values_; }

  /// With the values plain, which expands them if they are not.
  Channel channel(Backend backend) const;

  /// The ranges of the dense array, from the active voxels and the background.
  Comparison measure() const;

  /// Empty if every voxel is active.
  Comparison measureBackground() const;

  /// For each block of the run, the range of its active voxels: of their magnitudes, if there are
  /// several components. The stage is the CPU's.
  void findRanges(const Span& run, Stage& stage, Interval* ranges) const;

  Index grain() const override { return topology_.layout.side(); }
  Index storedBytes() const override { return topology_.bytes() + values_->storedBytes(); }
  double bytesPerCoreSecond() const override { return values_->bytesPerCoreSecond(); }
  Components read(const Box& box, Stage& stage) const override;
  void readInto(const Box& box, Stage& stage, const Components& destination) const override;

private:
  void expandTo(const Components& dense, const Box& box, Stage& stage) const;

  Topology topology_;
  Format format_;
  std::shared_ptr<const Source> values_;
};

} // namespace vkern::sparse
