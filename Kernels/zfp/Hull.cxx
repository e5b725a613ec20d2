#include "zfp/Hull.h"

#include "runtime/Overlaps.h"
#include "zfp/Chunks.h"

namespace vkern::zfp
{
namespace
{

Box blocksAround(Box box, const Index3& size)
{
  for (int axis = 0; axis < 3; ++axis)
  {
    box.size[axis] = roundUp(box.end(axis), kBlockSide) - box.origin[axis];
  }
  return joinableAround(box, size);
}

/// What each piece owns, and then the ghosts that lie outside all of that.
std::vector<vkern::Piece> coverOf(
  const std::vector<vkern::Piece>& pieces, const std::vector<Footprint>& footprints)
{
  std::vector<vkern::Piece> cover;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    for (const Box& box : footprints[index].owned)
    {
      cover.push_back(pieces[index].within(box));
    }
  }
  const Box inner = boundsOf(boxesOf(cover, &vkern::Piece::placed));
  std::vector<std::vector<Box>> outer;
  outer.reserve(pieces.size());
  for (const Footprint& footprint : footprints)
  {
    outer.push_back(without({ footprint.all }, inner));
  }
  for (const auto& [earlier, later] : overlapsAmong(boxesOf(footprints, &Footprint::all)))
  {
    outer[later] = without(outer[later], footprints[earlier].all);
  }
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    for (const Box& box : outer[index])
    {
      cover.push_back(pieces[index].within(box));
    }
  }
  return cover;
}

} // namespace

Hulls::Hulls(
  std::vector<vkern::Piece> pieces, const std::vector<Footprint>& footprints, const Ranks& ranks)
  : ranks_(ranks)
{
  for (const vkern::Piece& piece : pieces)
  {
    const bool isHere = piece.values->rank() == kHere;
    hulls_.push_back({ piece.box, piece.values->shape(), std::vector(isHere ? 1 : 0, piece),
      piece.box, { piece.box } });
  }
  if (footprints.empty())
  {
    return;
  }
  const Box whole = boundsOf(boxesOf(footprints, &Footprint::all));
  wholeSize_ = whole.size;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    pieces[index].origin = footprints[index].all.origin;
  }
  for (const vkern::Piece& piece : coverOf(pieces, footprints))
  {
    cover_.push_back(piece.seenFrom(whole.origin));
  }

  std::vector<Place> rims;
  std::vector<std::size_t> hullOfRim;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const auto& [all, real, owned] = footprints[index];
    Hull& hull = hulls_[index];
    hull.box = blocksAround(all.seenFrom(whole.origin), whole.size);
    hull.shape.size = hull.box.size;
    const Index3 corner = hull.box.movedBy(whole.origin).origin;
    hull.parts.assign(hull.parts.size(), pieces[index].within(real).seenFrom(corner));
    hull.shown = all.seenFrom(corner);
    hull.counted = boxesOf(owned, [&](const Box& box) { return box.seenFrom(corner); });
    for (const Box& rim : without({ hull.box }, real.seenFrom(whole.origin)))
    {
      rims.push_back({ rim, pieces[index].values->rank() });
      hullOfRim.push_back(index);
    }
  }
  const std::vector<std::vector<vkern::Piece>> found = fetch(cover_, rims, ranks);
  for (std::size_t rim = 0; rim < rims.size(); ++rim)
  {
    Hull& hull = hulls_[hullOfRim[rim]];
    for (const vkern::Piece& part : found[rim])
    {
      hull.parts.push_back(part.seenFrom(hull.box.origin));
    }
  }
}

std::vector<std::vector<vkern::Piece>> Hulls::fetchForAll(const std::vector<Box>& boxes) const
{
  std::vector<Place> places;
  for (int rank = 0; rank < ranks_.count(); ++rank)
  {
    for (const Box& box : boxes)
    {
      places.push_back(placeOn(rank, box, ranks_));
    }
  }
  const std::vector<std::vector<vkern::Piece>> found = fetch(cover_, places, ranks_);
  const auto own = found.begin() + ranks_.own() * static_cast<Index>(boxes.size());
  return { own, own + static_cast<Index>(boxes.size()) };
}

Box blocksStartingIn(const Box& box, const Index3& size)
{
  Box blocks;
  for (int axis = 0; axis < 3; ++axis)
  {
    blocks = blocks.between(
      axis, roundUp(box.origin[axis], kBlockSide), roundUp(box.end(axis), kBlockSide));
  }
  return blocks.within({ {}, size });
}

} // namespace vkern::zfp
