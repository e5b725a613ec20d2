// The parts of a sample, from which the result of compressing a whole array is estimated.
#pragma once

#include "source/Piece.h"

namespace vkern
{

/// A small array that stands for a part of a large one.
struct Stratum
{
  Piece piece;

  /// The stratum's coded bytes, and its sums of errors, count this many times.
  double byteWeight = 1;
  double errorWeight = 1;

  /// Keeps the memory of the blanks of `piece`.
  std::shared_ptr<const void> flags{};
};

/// Returns a stratum that owns `tuples`.
Stratum stratumOf(std::vector<std::byte> tuples, const Shape& shape);

/// Returns one of every `all / count` numbers below `all`, in order. Different rounds share none.
std::vector<Index> spreadOver(Index all, Index count, Index round = 0, Index rounds = 1);

/// Returns `share` of `all`, and at least one.
Index shareOf(Index all, double share);

} // namespace vkern
