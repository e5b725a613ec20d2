// Cuts a stored array into the tiles that suit its encoding, and folds them.
#pragma once

#include "downsample/Downsample.h"
#include "downsample/Fold.h"
#include "sparse/BlockMap.h"

namespace vkern::downsample
{

/// The box of a volume that one source holds. Boxes are in the indices of the volume.
class Part
{
public:
  /// Returns the parts of the pieces that lie on this rank.
  static std::vector<Part> allOf(const reduce::Volume& volume, const Request& request);

  Box box() const { return values_.placed(); }
  Index grain() const { return values_.values->grain(); }

  /// Returns the cost of reading what lies in `wanted`. A sparse part has none that a GPU saves.
  Workload workloadIn(const Box& wanted) const;

  /// Returns tiles for what lies in `wanted`. No two share a chunk, and they hold whole cubes where
  /// the chunks allow it.
  std::vector<Box> tilesIn(const Box& wanted, Backend backend) const;

  /// Returns the GPU memory that a tile takes.
  Index deviceBytes() const;

  /// Reads a tile, and runs the fold of each component. The folds have the operation, the fill
  /// values, the cubes and the outputs, which lie in the stage's space.
  void fold(const Box& tile, std::vector<Fold> folds, Stage& stage) const;

  /// Tells whether fold() needs a stage on the CPU.
  bool isSparse() const { return map_.has_value(); }

private:
  Part(const Piece& values, const Piece& flags, const Request& request);

  Index tileValuesFor(Backend backend) const;
  Components samplesIn(const Piece& piece, int level, const Box& cubes, Stage& stage) const;

  Piece values_;
  Piece flags_; // without a source if nothing is blanked
  Request request_;
  int level_ = 0;          // the coarsest stored level that has all samples
  double storedShare_ = 1; // of the plain bytes
  std::optional<sparse::BlockMap> map_;
};

} // namespace vkern::downsample
