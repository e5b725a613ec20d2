#include "Sparse/MergeInputs.h"

#include "Grid/Alignment.h"
#include "core/Error.h"
#include "core/Overlaps.h"

#include <vtkDataSet.h>

namespace vkern
{
namespace
{

bool haveSameFormats(const sparse::Cover& first, const sparse::Cover& second)
{
  return std::equal(first.formats.begin(), first.formats.end(), second.formats.begin(),
    second.formats.end(),
    [](sparse::Format a, sparse::Format b) { return a.fields() == b.fields(); });
}

/// Returns a whole piece. Its blanked voxels are inactive and have no value.
sparse::MergeInput inputOf(const sparse::BlockMap& map, const OwnedPiece& piece, std::uint8_t bits)
{
  const sparse::BlockLayout& layout = map.topology.layout;
  if (!piece.ghosts || bits == 0)
  {
    return { map, { coverOf(map) }, sparse::Topology(layout) };
  }
  const sparse::Topology all = allVoxelsOf(layout);
  const sparse::Topology blanked =
    merge(all, unblanked(all, { piece.ghosts->GetPointer(0), bits }), sparse::Overlay::Difference);
  return { relay(map, merge(map.topology, blanked, sparse::Overlay::Difference)), { coverOf(map) },
    blanked };
}

/// Brings a map of each piece of the other grid to the pieces of the input. Collective.
Maps fetchFor(const BlockOwnership& to, const BlockOwnership& from, const Maps& maps,
  const std::vector<Index3>& moves, bool sharesPoints)
{
  std::vector<sparse::HeldMap> held;
  for (std::size_t index = 0; index < maps.size(); ++index)
  {
    OwnedPiece piece = from.pieces[index];
    piece.owned = sharesPoints ? std::vector{ piece.real } : piece.owned;
    auto& [place, map] = held.emplace_back(heldPartOf(maps[index], piece, from.foreignBits()));
    place.box = place.box.movedBy(moves[index]);
    if (map)
    {
      map = shift(*map, moves[index]);
    }
  }
  const auto placeOf = [](const OwnedPiece& piece)
  { return RankBox{ piece.all, rankOf(piece.grid) }; };
  return fetch(held, mapped(to.pieces, placeOf), from.ranks);
}

/// A union must not lose active voxels of the other grid. Collective.
void requireInside(const Box& whole, const BlockOwnership& from, const Inputs& others,
  const std::vector<Index3>& moves)
{
  Index outside = 0;
  for (std::size_t index = 0; index < others.size(); ++index)
  {
    const std::optional<sparse::MergeInput>& input = others[index];
    const std::vector<Box> beyond =
      without(from.pieces[index].owned, whole.relativeTo(moves[index]));
    outside += input ? voxelsWithin(input->map.topology, beyond) : 0;
  }
  outside = from.ranks.sum(outside);
  if (outside > 0)
  {
    throw InputError(std::to_string(outside) +
      " active voxels of Other lie outside the extent of "
      "Input. Give the boxes of a single image as Input, and it will grow.");
  }
}

} // namespace

Side::Side(vtkDataObject* volume, const DistributedBlocks& grids, bool ofCells, Backend backend)
  : ownership(grids.empty() ? BlockOwnership{ ofCells } : ownershipOf(volume, grids, ofCells))
  , maps(mapsOf(ownership, backend))
{
  auto sparse =
    indicesWhere(maps.size(), [&](std::size_t index) { return maps[index].has_value(); });
  sparse.erase(
    sparse.begin(), sparse.end() - !sparse.empty()); // The last one speaks for this rank.

  for (const std::size_t index : grids.ranks().allGatherV(sparse))
  {
    const OwnedPiece& piece = ownership.pieces[index];
    labels = labels && !piece.isHere() ? labels : attributesOf(piece.grid, ofCells);
  }
}

void requireSameAxes(const Index3& first, const Index3& second)
{
  if (!std::equal(first.begin(), first.end(), second.begin(),
        [](Index a, Index b) { return (a > 1) == (b > 1); }))
  {
    throw InputError("Input and Other cannot be merged: their cells do not lie in one plane or "
                     "have one dimension. Merge point arrays instead.");
  }
}

std::vector<sparse::Cover> coversOf(
  const Side& side, const Ranks& ranks, const std::function<Index3(std::size_t piece)>& moveOf)
{
  std::vector<sparse::Cover> covers;
  for (std::size_t index = 0; index < side.maps.size(); ++index)
  {
    if (const std::optional<sparse::BlockMap>& map = side.maps[index])
    {
      covers.emplace_back(coverOf(*map)).box =
        side.ownership.pieces[index].real.movedBy(moveOf ? moveOf(index) : Index3{});
    }
  }
  return ranks.allGatherV(covers);
}

std::set<std::string> namesIn(const std::vector<sparse::Cover>& covers)
{
  const auto names = mapped(flatMapped(covers, &sparse::Cover::formats), &sparse::Format::name);
  return { names.begin(), names.end() };
}

Inputs inputsOf(const Side& side, std::size_t pieces, bool dropsBlanked)
{
  Inputs inputs(pieces);
  for (std::size_t index = 0; index < side.maps.size(); ++index)
  {
    if (const std::optional<sparse::BlockMap>& map = side.maps[index])
    {
      inputs[index] =
        inputOf(*map, side.ownership.pieces[index], dropsBlanked ? side.ownership.hiddenBits() : 0);
    }
  }
  return inputs;
}

Inputs cutToFit(const Side& other, const BlockOwnership& ownership, bool mustFit)
{
  const bool ofCells = ownership.isOfCells;
  Inputs inputs(ownership.pieces.size());
  if (!other.labels || inputs.empty())
  {
    return inputs;
  }
  const OwnedPiece& reference = ownership.pieces.front();
  const Index3 toLattice = minus(reference.all.origin, boxOf(extentOf(reference.grid)).origin);
  std::vector<Index3> moves;
  for (const OwnedPiece& piece : other.ownership.pieces)
  {
    const Box extent = boxOf(extentOf(piece.grid));
    const Index3 offset = plus(offsetBetween(reference.grid, piece.grid), toLattice);
    requireSameAxes(ofCells ? sizeOf(reference.grid, false) : extent.size, extent.size);
    moves.push_back(minus(extent.movedBy(offset).origin, piece.all.origin));
  }
  if (!ownership.whole)
  {
    throw InputError("The blocks of Input tile no lattice, so Other must have the same blocks.");
  }
  std::vector<sparse::Cover> covers =
    coversOf(other, ownership.ranks, [&](std::size_t piece) { return moves[piece]; });
  const bool isUniform = allOf(
    covers, [&](const sparse::Cover& cover) { return haveSameFormats(cover, covers.front()); });
  if (isUniform && other.ownership.whole && covers.size() == moves.size())
  {
    covers = { { other.ownership.whole->movedBy(moves.front()), covers.front().formats } };
  }

  const Inputs whole = inputsOf(other, other.maps.size(), true);
  const auto fetchEach = [&](bool sharesPoints, const auto& partOf)
  {
    const Maps parts =
      mapped(whole, [&](const auto& input) { return input ? partOf(*input) : std::nullopt; });
    return fetchFor(ownership, other.ownership, parts, moves, sharesPoints);
  };
  using Part = std::optional<sparse::BlockMap>;
  const Maps blanked = fetchEach(false, [](const sparse::MergeInput& input)
    { return input.blanked.voxels > 0 ? Part({ input.blanked }) : std::nullopt; });
  std::vector<Maps> layers;
  if (isUniform)
  {
    layers.push_back(
      fetchEach(false, [](const sparse::MergeInput& input) { return Part(input.map); }));
  }
  else // The owner of a shared point may lack an array that its neighbour has.
  {
    for (const std::string& name : namesIn(covers))
    {
      layers.push_back(fetchEach(true,
        [&](const sparse::MergeInput& input)
        {
          const sparse::Channel* channel = input.map.find(name);
          return channel ? Part({ input.map.topology, { *channel } }) : std::nullopt;
        }));
    }
  }
  if (mustFit)
  {
    requireInside(*ownership.whole, other.ownership, whole, moves);
  }

  for (std::size_t index = 0; index < inputs.size(); ++index)
  {
    std::vector<sparse::BlockMap> maps;
    for (const Maps& layer : layers)
    {
      if (const Part& map = layer[index])
      {
        maps.push_back(*map);
      }
    }
    if (!maps.empty())
    {
      const sparse::BlockMap map = unite(std::move(maps));
      const sparse::BlockMap none{ sparse::Topology(map.topology.layout) };
      inputs[index] = { map, {}, blanked[index].value_or(none).topology };
    }
  }
  for (const auto& [index, cover] : overlapsBetween(
         mapped(ownership.pieces, &OwnedPiece::all), mapped(covers, &sparse::Cover::box)))
  {
    if (std::optional<sparse::MergeInput>& input = inputs[index])
    {
      input->covers.push_back(covers[cover]);
    }
  }
  return inputs;
}

} // namespace vkern
