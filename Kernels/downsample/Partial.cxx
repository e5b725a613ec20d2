#include "downsample/Partial.h"

#include "core/Overlaps.h"

#include <set>

namespace vkern::downsample
{
namespace
{

constexpr Index kCubesPerTile = 1 << 13;

/// Calls `visit` with the position of each row of a box that is not empty.
template <class Visit>
void forEachRowOf(const Box& box, Visit visit)
{
  for (Index row = 0; !box.isEmpty() && row < box.size[1] * box.size[2]; ++row)
  {
    visit(plus(box.origin, { 0, row % box.size[1], row / box.size[1] }));
  }
}

Index placeIn(const Box& box, const Index3& position, Index component = 0)
{
  return component * product(box.size) + flatten(minus(position, box.origin), box.size);
}

template <class Number>
void finishTile(const Box& tile, const std::vector<const Partial*>& partials, int component,
  Fold fold, const std::vector<const RankBox*>& places)
{
  std::vector<State<Number>> joined(product(tile.size));
  for (const Partial* partial : partials)
  {
    const Box common = partial->cubes.intersection(tile);
    const auto* states = reinterpret_cast<const State<Number>*>(partial->states.data());
    forEachRowOf(common,
      [&](const Index3& start)
      {
        State<Number>* to = &joined[placeIn(tile, start)];
        const State<Number>* from = states + placeIn(partial->cubes, start, component);
        for (Index x = 0; x < common.size[0]; ++x)
        {
          to[x].add(from[x], fold.operation);
        }
      });
  }
  for (const RankBox* place : places)
  {
    fold.result = place->values[component];
    for (const Partial* partial : partials)
    {
      const Box common = partial->cubes.intersection(tile).intersection(place->box);
      forEachRowOf(common,
        [&](Index3 at)
        {
          for (; at[0] < common.end(0); ++at[0])
          {
            fold.put(minus(at, place->box.origin), joined[placeIn(tile, at)]);
          }
        });
    }
  }
}

/// Returns for each tile the items whose box overlaps it.
template <class Item>
std::vector<std::vector<const Item*>> itemsIn(
  const std::vector<Box>& tiles, const std::vector<Item>& items, Box Item::* box)
{
  std::vector<std::vector<const Item*>> found(tiles.size());
  for (const auto& [tile, item] : overlapsBetween(tiles, mapped(items, box)))
  {
    found[tile].push_back(&items[item]);
  }
  return found;
}

} // namespace

Partial Partial::crop(const Box& box) const
{
  const Index components = static_cast<Index>(states.size()) / (product(cubes.size) * kStateBytes);
  Partial part{ box, {} };
  for (Index component = 0; component < components; ++component)
  {
    forEachRowOf(box,
      [&](const Index3& start)
      {
        const auto first = states.begin() + placeIn(cubes, start, component) * kStateBytes;
        part.states.insert(part.states.end(), first, first + box.size[0] * kStateBytes);
      });
  }
  return part;
}

void finish(
  const std::vector<Partial>& partials, const Fold& model, const std::vector<RankBox>& places)
{
  const std::vector<RankBox> own = filtered(places, &RankBox::isHere);
  const Box bounds = boundsOf(mapped(partials, &Partial::cubes));
  const Tiling tiling(bounds.size, 1, kCubesPerTile);
  const std::vector<Box> tiles =
    generated(tiling.count(), [&](Index tile) { return tiling[tile].movedBy(bounds.origin); });
  const auto partialsOf = itemsIn(tiles, partials, &Partial::cubes);
  const auto placesOf = itemsIn(tiles, own, &RankBox::box);
  forEachTile(Backend::Cpu, tiling.count(), {},
    [&](Index tile, Stage& /*stage*/)
    {
      const bool hasWork = !partialsOf[tile].empty() && !placesOf[tile].empty();
      const int components = hasWork ? shapeOf(own.front().values).components : 0;
      for (int component = 0; component < components; ++component)
      {
        visitNumbers(model.operand.values.type, model.operation,
          [&](auto /*value*/, auto number)
          {
            finishTile<decltype(number)>(
              tiles[tile], partialsOf[tile], component, model, placesOf[tile]);
          });
      }
    });
}

std::vector<Partial> exchange(
  const std::vector<Partial>& partials, const std::vector<RankBox>& places, const Ranks& ranks)
{
  std::vector<std::set<std::size_t>> wanted(ranks.count());
  for (const auto& [partial, place] :
    overlapsBetween(mapped(partials, &Partial::cubes), mapped(places, &RankBox::box)))
  {
    wanted[places[place].isHere() ? ranks.rank() : places[place].rank].insert(partial);
  }
  const auto messageOf = [&](const std::set<std::size_t>& numbers)
  {
    Message message;
    message.put(mapped(numbers, [&](std::size_t partial) { return partials[partial]; }));
    return message;
  };
  return flattened(
    mapped(ranks.exchange(mapped(wanted, messageOf)), &Message::take<std::vector<Partial>>));
}

} // namespace vkern::downsample
