// Moves boxes of an array to the ranks that need them. Every rank lists all pieces and all places
// in one order, so each knows what to send and what to expect.
#pragma once

#include "source/JoinedSource.h"

namespace vkern
{

/// A box of the array that a rank wants, and perhaps its memory for it.
struct Place
{
  Box box;
  int rank = kHere;
  Components values{};

  bool isHere() const { return rank == kHere; }
};

/// For rank number `rank`.
Place placeOn(int rank, const Box& box, const Ranks& ranks);

template <class Item, class BoxOf>
std::vector<Box> boxesOf(const std::vector<Item>& items, BoxOf boxOf)
{
  std::vector<Box> boxes;
  boxes.reserve(items.size());
  for (const Item& item : items)
  {
    boxes.push_back(std::invoke(boxOf, item));
  }
  return boxes;
}

/// Cuts `box` into a slab for each rank, along its slowest axis that is longer than one unless
/// `axis` is given. Empty ones are left out.
std::vector<Place> slabsOf(const Box& box, const Ranks& ranks, std::optional<int> axis = {});

/// For each place that is here, what the pieces have in it, with their blanks. Those that are here
/// are not copied.
std::vector<std::vector<Piece>> fetch(
  const std::vector<Piece>& pieces, const std::vector<Place>& places, const Ranks& ranks);

/// Copies what the pieces have, which are plain, into the memory of the places.
void deliver(
  const std::vector<Piece>& pieces, const std::vector<Place>& places, const Ranks& ranks);

/// Gives the places that are here memory for values like `shape`: that of one of `later`, to which
/// they are to be delivered, if that holds them, and else the stage's.
void provideMemory(
  std::vector<Place>& places, const std::vector<Place>& later, const Shape& shape, Stage& host);

/// The memory of the places, which holds values like `shape`.
std::vector<Piece> piecesOf(const std::vector<Place>& places, const Shape& shape);

} // namespace vkern
