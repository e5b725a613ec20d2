#pragma once

#include "encoding/EncodedSource.h"
#include "source/Piece.h"
#include "sparse/BlockMap.h"

namespace vkern::sparse
{

/// Reads one channel of a map on the host as a dense array over the map's domain. Reading a box
/// takes only the blocks that the box touches.
class SparseArray : public EncodedSource
{
public:
  static constexpr std::string_view kEncoding = "Sparse";

  SparseArray(const Topology& topology, const Channel& channel);

  /// `values` is the row of the active voxels' tuples, and may be encoded.
  SparseArray(const Topology& topology, Format format, std::shared_ptr<const Source> values);

  const Topology& topology() const { return topology_; }
  const Format& format() const { return format_; }
  const std::shared_ptr<const Source>& values() const { return values_; }

  /// Returns the channel with plain values, which expands them if they are encoded.
  Channel channel(Backend backend) const;

  /// Returns the array as a map whose domain starts at `origin`.
  BlockMap mapAt(const Index3& origin) const;

  /// Returns the ranges of the dense array, from the active voxels and the background.
  ValueRanges measure() const override;

  /// Returns the ranges of the background, which are empty if every voxel is active.
  ValueRanges measureBackground() const;

  /// Knows the range of a box only if it has nothing but the background.
  std::optional<Interval> rangeIn(int component, const Box& box) const override;

  /// Writes the range of the active voxels of each block in `run`. With several components, this is
  /// the range of the magnitudes. The stage must be the CPU's.
  void findRanges(const Span& run, Stage& stage, Interval* ranges) const;

  /// Active voxels stay active, and any other that differs from the background becomes active.
  std::shared_ptr<const Source> reencode(
    const std::shared_ptr<const Source>& changed, Backend backend) const override;
  bool survivesWrites() const override { return true; }

  std::string_view encoding() const override { return kEncoding; }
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

/// Returns null unless `source`, which may be null, is sparse.
std::shared_ptr<const SparseArray> asSparse(const std::shared_ptr<const Source>& source);

/// Returns whether any rank has a sparse piece. Collective.
bool isAnySparse(const std::vector<Piece>& pieces, const Ranks& ranks = {});

/// Returns whether all pieces are sparse, with one block size and one background.
bool areSparseAlike(const std::vector<Piece>& pieces);

/// Joins pieces that areSparseAlike() into a map with one channel, in the first piece's format.
BlockMap joinedMapOf(const std::vector<Piece>& pieces);

} // namespace vkern::sparse
