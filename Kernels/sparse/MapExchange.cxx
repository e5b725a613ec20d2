#include "sparse/MapExchange.h"

#include "core/Overlaps.h"
#include "source/PieceLoop.h"
#include "sparse/VolumeMerge.h"

namespace vkern::sparse
{
namespace
{

template <class T>
void putStorage(Message& message, const Storage<T>& values)
{
  message.put(values.count());
  transfer(
    message.putBytes(values.bytes()), Space::Host, values.data(), Space::Host, values.bytes());
}

template <class T>
Storage<T> takeStorage(Message& message)
{
  Storage<T> values(Space::Host, message.take<Index>());
  transfer(
    values.data(), Space::Host, message.takeBytes(values.bytes()), Space::Host, values.bytes());
  return values;
}

void putMap(Message& message, const BlockMap& map)
{
  message.put(map.topology.layout, map.channels.size());
  putStorage(message, map.topology.keys);
  putStorage(message, map.topology.masks);
  for (const Channel& channel : map.channels)
  {
    message.put(channel.format);
    putStorage(message, channel.values);
  }
}

BlockMap takeMap(Message& message)
{
  const auto layout = message.take<BlockLayout>();
  const auto channels = message.take<std::size_t>();
  const Storage<Key> keys = takeStorage<Key>(message);
  BlockMap map{ Topology::checked(layout, keys, takeStorage<MaskWord>(message)) };
  while (map.channels.size() < channels)
  {
    map.channels.push_back({ message.take<Format>(), takeStorage<std::byte>(message) });
  }
  return map;
}

/// What lies in both boxes, with the first as its domain.
BlockMap cut(const BlockMap& map, const Box& box, const Box& held)
{
  return relay(map, within(within(map.topology, box.intersection(held)), box));
}

/// The block size and the channels of the maps.
struct Kind
{
  int side = 0;
  std::vector<Format> formats;

  void include(const Kind& other)
  {
    side = side == 0 ? other.side : side;
    for (const Format& format : other.formats)
    {
      const auto isSame = [&](const Format& known) { return known.name == format.name; };
      if (!anyOf(formats, isSame))
      {
        formats.push_back(format);
      }
    }
  }

  BlockMap blankIn(const Box& box) const
  {
    const auto blankOf = [](const Format& format)
    { return Channel::allocate(format, Space::Host, 0); };
    return { Topology({ box, side }), mapped(formats, blankOf) };
  }

  auto fields() { return std::tie(side, formats); }
};

Kind kindOf(const std::vector<HeldMap>& held, const Ranks& ranks)
{
  Kind all;
  for (const auto& [place, map] : held)
  {
    if (map)
    {
      all.include({ map->topology.layout.side(), coverOf(*map).formats });
    }
  }
  return ranks.allReduce(std::vector{ all }).front();
}

} // namespace

std::vector<std::optional<BlockMap>> fetch(
  const std::vector<HeldMap>& held, const std::vector<RankBox>& places, const Ranks& ranks)
{
  std::vector<std::optional<BlockMap>> found(places.size());
  const Kind kind = kindOf(held, ranks);
  if (kind.side == 0)
  {
    return found;
  }
  const auto partIn = [&](const HeldMap& from, const RankBox& place)
  { return from.map ? cut(*from.map, place.box, from.place.box) : kind.blankIn(place.box); };
  const Pairs pairs = overlapsBetween(
    mapped(places, &RankBox::box), mapped(held, [](const HeldMap& one) { return one.place.box; }));
  std::vector<Message> toEach(ranks.count());
  for (const auto& [place, from] : pairs)
  {
    if (!places[place].isHere() && held[from].place.isHere())
    {
      putMap(toEach[places[place].rank], partIn(held[from], places[place]));
    }
  }
  std::vector<Message> fromEach = ranks.exchange(std::move(toEach));
  std::vector<std::vector<BlockMap>> partsOfEach(places.size());
  std::vector<std::vector<std::pair<std::size_t, const HeldMap*>>> toCut(places.size());
  std::vector<Workload> workloads(places.size());
  for (const auto& [place, from] : pairs)
  {
    const HeldMap& holder = held[from];
    if (places[place].isHere() && holder.place.isHere())
    {
      toCut[place].emplace_back(partsOfEach[place].size(), &holder);
      partsOfEach[place].emplace_back();
      workloads[place].bytes += holder.map ? holder.map->bytes() : 0;
    }
    else if (places[place].isHere())
    {
      workloads[place].bytes +=
        partsOfEach[place].emplace_back(takeMap(fromEach[holder.place.rank])).bytes();
    }
  }
  forEachPiece(workloads,
    [&](std::size_t place)
    {
      std::vector<BlockMap>& parts = partsOfEach[place];
      for (const auto& [part, holder] : toCut[place])
      {
        parts[part] = partIn(*holder, places[place]);
      }
      if (places[place].isHere() &&
        (parts.empty() || parts.front().channels.size() < kind.formats.size()))
      {
        parts.insert(parts.begin(), kind.blankIn(places[place].box));
      }
      found[place] = parts.empty() ? std::nullopt : std::optional(unite(std::move(parts)));
    });
  return found;
}

} // namespace vkern::sparse
