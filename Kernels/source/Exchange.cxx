#include "source/Exchange.h"

#include "core/Overlaps.h"

namespace vkern
{
namespace
{

void putValues(Message& message, const Source& source, const Box& box)
{
  const Shape shape = source.shape().withSize(box.size);
  source.expand(box, interleaved(message.putBytes(shape.bytes()), shape), backendNear(source));
}

void putPiece(Message& message, const Piece& piece)
{
  message.put(static_cast<std::uint8_t>(piece.blanks.flags ? piece.blanks.bits : 0));
  putValues(message, *piece.values, piece.box);
  if (piece.blanks.flags && piece.blanks.bits != 0)
  {
    putValues(message, *piece.flags(), piece.box);
  }
}

/// Of the shape and in the place of `remote`.
Piece takePiece(const std::shared_ptr<Message>& message, const Piece& remote)
{
  const Shape shape = remote.values->shape().withSize(remote.box.size);
  const auto bits = message->take<std::uint8_t>();
  const Components values = interleaved(message->takeBytes(shape.bytes()), shape);
  const void* flags = bits != 0 ? message->takeBytes(product(shape.size)) : nullptr;
  return { std::make_shared<PlainSource>(values, message), { {}, shape.size },
    remote.placed().origin, { static_cast<const std::uint8_t*>(flags), bits } };
}

} // namespace

RankBox boxOnRank(int rank, const Box& box, const Ranks& ranks)
{
  return { box, rank == ranks.rank() ? kHere : rank };
}

std::vector<RankBox> slabsOf(const Box& box, const Ranks& ranks, std::optional<int> axis)
{
  const int cut = axis.value_or(box.size[2] > 1 ? 2 : box.size[1] > 1 ? 1 : 0);
  const auto startOf = [&](int rank)
  { return box.origin[cut] + box.size[cut] * rank / ranks.count(); };
  const auto slabOf = [&](int rank)
  { return boxOnRank(rank, box.between(cut, startOf(rank), startOf(rank + 1)), ranks); };
  return filtered(
    generated(ranks.count(), slabOf), [](const RankBox& slab) { return !slab.box.isEmpty(); });
}

std::vector<std::vector<Piece>> fetch(
  const std::vector<Piece>& pieces, const std::vector<RankBox>& places, const Ranks& ranks)
{
  const Pairs pairs =
    overlapsBetween(mapped(places, &RankBox::box), mapped(pieces, &Piece::placed));
  std::vector<Message> toEach(ranks.count());
  for (const auto& [place, piece] : pairs)
  {
    if (!places[place].isHere() && pieces[piece].values->rank() == kHere)
    {
      putPiece(toEach[places[place].rank], pieces[piece].intersection(places[place].box));
    }
  }
  const auto fromEach = mapped(ranks.exchange(std::move(toEach)),
    [](Message& message) { return std::make_shared<Message>(std::move(message)); });
  std::vector<std::vector<Piece>> found(places.size());
  for (const auto& [place, piece] : pairs)
  {
    if (places[place].isHere())
    {
      const Piece part = pieces[piece].intersection(places[place].box);
      const int rank = part.values->rank();
      found[place].push_back(rank == kHere ? part : takePiece(fromEach[rank], part));
    }
  }
  return found;
}

void deliver(
  const std::vector<Piece>& pieces, const std::vector<RankBox>& places, const Ranks& ranks)
{
  const std::vector<std::vector<Piece>> found = fetch(pieces, places, ranks);
  std::vector<std::pair<Components, Components>> tiles;
  for (std::size_t place = 0; place < places.size(); ++place)
  {
    for (const Piece& part : found[place])
    {
      const Components from =
        crop(dynamic_cast<const PlainSource&>(*part.values).views(), part.box);
      const Components to =
        crop(places[place].values, part.placed().relativeTo(places[place].box.origin));
      const bool isOnHost = from.front().space == Space::Host && to.front().space == Space::Host;
      const Tiling tiling =
        isOnHost ? tilesFor(Backend::Cpu, shapeOf(to), 1) : Tiling(part.box.size, 1, 1 << 22);
      for (Index tile = 0; from.front().data != to.front().data && tile < tiling.count(); ++tile)
      {
        tiles.emplace_back(crop(from, tiling[tile]), crop(to, tiling[tile]));
      }
    }
  }
  forEachTile(Backend::Cpu, static_cast<Index>(tiles.size()), {},
    [&](Index tile, Stage& stage) { stage.copy(tiles[tile].first, tiles[tile].second); });
}

void provideMemory(
  std::vector<RankBox>& places, const std::vector<RankBox>& later, const Shape& shape, Stage& host)
{
  for (RankBox& place : places)
  {
    if (place.isHere())
    {
      const auto holder = std::find_if(later.begin(), later.end(), [&](const RankBox& other)
        { return !other.values.empty() && other.box.contains(place.box); });
      place.values = holder == later.end()
        ? host.scratch(shape.withSize(place.box.size))
        : crop(holder->values, place.box.relativeTo(holder->box.origin));
    }
  }
}

std::vector<Piece> piecesOf(const std::vector<RankBox>& places, const Shape& shape)
{
  const auto valuesOf = [&](const RankBox& place) -> std::shared_ptr<const Source>
  {
    if (place.isHere())
    {
      return std::make_shared<PlainSource>(place.values);
    }
    return std::make_shared<RemoteSource>(shape.withSize(place.box.size), place.rank);
  };
  return mapped(places, [&](const RankBox& place)
    { return Piece{ valuesOf(place), { {}, place.box.size }, place.box.origin }; });
}

} // namespace vkern
