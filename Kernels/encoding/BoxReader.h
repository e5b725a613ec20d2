// Reads many small boxes of an array, and decodes nothing twice that it can keep.
#pragma once

#include "source/Piece.h"

namespace vkern
{

/// What is decoded stays with its source, in the host's cache or on the GPU, and so serves later
/// readers too. Any number of threads may read at once.
class BoxReader
{
public:
  /// Where pieces overlap, the first one counts. Values that no piece has are zero.
  BoxReader(const Shape& shape, const std::vector<Piece>& pieces);

  const Shape& shape() const { return shape_; }

  /// Returns the pieces as parts of their stored forms, without any JoinedSource between.
  const std::vector<Piece>& pieces() const { return pieces_; }

  /// Returns about how much of the GPU's workspace it takes to read a box of `size` that lies
  /// in one chunk.
  Index deviceBytesFor(const Index3& size) const;

  /// Returns whether reading a box again takes none of it, as long as the GPU has room for copies.
  bool keepsValuesOnDevice() const;

  /// Returns each box's values in memory that the stage's kernels can read.
  std::vector<Components> read(const std::vector<Box>& boxes, Stage& stage) const;

private:
  Shape shape_;
  std::vector<Piece> pieces_;
};

} // namespace vkern
