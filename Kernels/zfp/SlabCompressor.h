// Does what compress() does, for an array that is read slab by slab in a few passes.
#pragma once

#include "encoding/SlabEncoder.h"
#include "measure/SlabStatistics.h"

namespace vkern::zfp
{

/// The pyramid codec measures in one pass and codes in the next. ZFP does both in one pass, and
/// codes again if that finds sentinels. All boxes are in the indices of the whole array.
class SlabCompressor
{
public:
  /// Cuts a piece of an array of `size` into slabs of whole chunks, with at most about `count`
  /// entries.
  static std::vector<Box> slabsOf(const Index3& size, const Box& piece, Index count);

  /// `piece` is this rank's part of an array of `shape`.
  SlabCompressor(const Shape& shape, PieceExtent piece, Request request, Backend backend);

  /// Returns how many passes are still expected, counting a running one. All ranks agree on it.
  int passesLeft() const;

  /// Returns the values that add() needs. The box may be empty.
  Box boxFor(const Box& slab) const;

  /// The slabs of a pass must tile the piece.
  void add(const Box& slab, const Piece& values);

  /// Collective.
  void endPass(const Ranks& ranks);

  /// Returns the memory that the running pass has filled so far.
  Index storedBytes() const { return encoder_ ? encoder_->storedBytes() : 0; }

  /// Is complete when no passes are left.
  const CompressedPiece& result() const { return result_; }

private:
  void startEncoder(const SlabStatistics& found, const Ranks& ranks);
  void startBlocks(const Request& request, const Fills& fills);

  Shape shape_;
  PieceExtent piece_;
  Request request_;
  Backend backend_;
  bool usesPyramid_;

  std::optional<SlabStatistics> statistics_; // until they are complete
  StateVector<Extrema> integerRanges_;       // only if ZFP needs them
  std::unique_ptr<SlabEncoder> encoder_;
  Fills fills_;
  bool isLossless_ = false; // in ZFP, which then ignores the fill values
  std::optional<Backend> ranOn_;
  CompressedPiece result_;
};

} // namespace vkern::zfp
