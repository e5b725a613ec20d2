// Moves boxes of an array to the ranks that need them. Every rank lists all pieces and all places
// in one order, so each knows what to send and what to expect.
#pragma once

#include "source/JoinedSource.h"

namespace vkern
{

/// A box of the array that a rank wants, and optionally that rank's memory for the values.
struct RankBox
{
  Box box;
  int rank = kHere;
  Components values{};

  bool isHere() const { return rank == kHere; }
};

/// Returns `box` as wanted by the rank with the number `rank`.
RankBox boxOnRank(int rank, const Box& box, const Ranks& ranks);

/// Cuts `box` into a slab for each rank, and leaves out empty slabs. Unless `axis` is given, the
/// cut is along the slowest axis that is longer than one.
std::vector<RankBox> slabsOf(const Box& box, const Ranks& ranks, std::optional<int> axis = {});

/// Returns, for each place on this rank, the parts of the pieces that lie in it, with their blanks.
/// Pieces on this rank are not copied. Collective.
std::vector<std::vector<Piece>> fetch(
  const std::vector<Piece>& pieces, const std::vector<RankBox>& places, const Ranks& ranks);

/// Copies the values of the pieces, which must be plain, into the memory of the places. Collective.
void deliver(
  const std::vector<Piece>& pieces, const std::vector<RankBox>& places, const Ranks& ranks);

/// Gives each place on this rank memory for values like `shape`. The values are to be delivered to
/// `later`, so a place uses the memory of a later one that contains it. Other places get the
/// stage's memory.
void provideMemory(
  std::vector<RankBox>& places, const std::vector<RankBox>& later, const Shape& shape, Stage& host);

/// Returns the memory of the places as pieces, with the type and components of `shape`.
std::vector<Piece> piecesOf(const std::vector<RankBox>& places, const Shape& shape);

} // namespace vkern
