// Codes a piece of an array whose values are never in memory all at once.
#pragma once

#include "encoding/Request.h"
#include "source/Piece.h"

namespace vkern
{

/// Takes a piece slab by slab, in any order. The slabs must tile the piece, and the result is the
/// same for any such slabs. All boxes are in the indices of the whole array.
class SlabEncoder
{
public:
  SlabEncoder() = default;
  virtual ~SlabEncoder() = default;
  SlabEncoder(const SlabEncoder&) = delete;
  SlabEncoder& operator=(const SlabEncoder&) = delete;

  /// Returns the box around the codec's tiles that start in `slab`. It may be empty.
  virtual Box boxFor(const Box& slab) const = 0;

  /// Codes those tiles from `values`, which must have their box. Returns the back end that ran.
  virtual Backend encode(const Box& slab, const Piece& values, Backend backend) = 0;

  /// Returns the memory that the coded values take so far.
  virtual Index storedBytes() const = 0;

  virtual CompressedPiece finish() = 0;

protected:
  /// Returns the box in which the tiles of a slab start. The first slabs of a piece also get the
  /// tiles that start before it.
  static Box startsOf(const Box& slab, const Box& piece)
  {
    const Index3 first = perAxis(
      [&](int axis) { return slab.origin[axis] > piece.origin[axis] ? slab.origin[axis] : 0; });
    return slab.boundingUnion({ first, { 1, 1, 1 } });
  }
};

} // namespace vkern
