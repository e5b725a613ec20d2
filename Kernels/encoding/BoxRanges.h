// Bounds an array's values in any box, so that a filter can skip the boxes that do not matter.
#pragma once

#include "measure/BrickRanges.h"
#include "source/Piece.h"

namespace vkern
{

class BoxRanges
{
public:
  /// The pieces are those of a BoxReader.
  BoxRanges(std::vector<Piece> pieces, int component);

  /// Reads the pieces that have no ranges stored. An encoded piece keeps what is found, so it is
  /// read only once.
  void measure(Backend backend, const Progress& progress);

  /// Returns an interval that holds the pieces' values in `box`, except NaN. It reads no values.
  Interval in(const Box& box) const;

private:
  std::vector<Piece> pieces_;
  int component_;
  std::vector<std::shared_ptr<const BrickRanges>> measured_; // of each piece's box, or null
};

} // namespace vkern
