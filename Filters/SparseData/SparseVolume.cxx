#include "SparseData/SparseVolume.h"

#include "Arrays/ArraySource.h"
#include "Arrays/MemoryLimit.h"
#include "Arrays/MissingValues.h"
#include "Arrays/PlainArray.h"
#include "core/Overlaps.h"
#include "source/PieceLoop.h"
#include "sparse/MapOperations.h"

#include <vtkDataSet.h>
#include <vtkDataSetAttributes.h>

#include <map>
#include <set>
#include <utility>

namespace vkern
{
namespace
{

/// Calls `visit` with each array that is still nothing but its sparse form.
template <class Visit>
void forEachSparseArray(const std::vector<vtkDataSet*>& grids, Visit visit)
{
  for (vtkDataSet* grid : grids)
  {
    for (vtkDataSetAttributes* attributes : { attributesOf(grid, false), attributesOf(grid, true) })
    {
      for (vtkDataArray* array : dataArraysIn(attributes))
      {
        const Backing backing = backingOf(array);
        if (const SparseForm form = sparse::asSparse(backing.source); form && backing.isCurrent)
        {
          visit(attributes, array, form, backing.measured);
        }
      }
    }
  }
}

std::optional<sparse::BlockMap> mapOf(const OwnedPiece& piece, bool ofCells, Backend backend)
{
  std::vector<sparse::BlockMap> maps;
  for (vtkDataArray* array : dataArraysIn(attributesOf(piece.grid, ofCells)))
  {
    const SparseForm form = sparseFormOf(array, piece.all.size, backend);
    if (!form || !array->GetName())
    {
      continue;
    }
    if (maps.empty() || !maps.back().topology.isCopyOf(form->topology()))
    {
      maps.push_back({ form->topology() });
    }
    maps.back().channels.push_back(form->channel(backend));
    maps.back().channels.back().format.name = array->GetName();
    maps.back().channels.back().format.fills = fillValuesOf(array);
  }
  for (sparse::BlockMap& map : maps)
  {
    map = shift(map, minus(piece.all.origin, map.topology.layout.domain.origin));
  }
  return maps.empty() ? std::nullopt : std::optional(unite(std::move(maps)));
}

sparse::BlockMap ownedPartOf(
  const sparse::BlockMap& map, const OwnedPiece& piece, std::uint8_t bits)
{
  auto parts = mapped(
    piece.owned, [&](const Box& box) { return sparse::BlockMap{ within(map.topology, box) }; });
  const sparse::Topology owned = parts.empty()
    ? sparse::Topology(map.topology.layout)
    : within(unite(std::move(parts)).topology, piece.all);
  return relay(map, piece.ghosts ? unblanked(owned, { piece.ghosts->GetPointer(0), bits }) : owned);
}

/// Returns for each piece the shared points that are active in it, but neither in the piece that
/// owns them nor in an earlier one. Collective.
std::vector<std::vector<Index3>> unclaimedPointsOf(
  const Maps& maps, const BlockOwnership& ownership, std::uint8_t bits)
{
  struct Claim
  {
    std::size_t piece;
    Index3 point;
  };
  std::vector<Claim> candidates;
  for (std::size_t index = 0; index < maps.size(); ++index)
  {
    const std::optional<sparse::BlockMap>& map = maps[index];
    OwnedPiece rim = ownership.pieces[index];
    rim.owned = withoutAll({ rim.real }, rim.owned);
    const Storage<Index3> points =
      map ? voxelsOf(ownedPartOf({ map->topology }, rim, bits).topology) : Storage<Index3>();
    std::transform(points.data(), points.data() + points.count(), std::back_inserter(candidates),
      [&](const Index3& point) { return Claim{ index, point }; });
  }
  std::map<Index3, std::size_t> claims;
  for (const auto& [piece, point] : ownership.ranks.allGatherV(candidates))
  {
    std::size_t& first = claims.try_emplace(point, piece).first->second;
    first = std::min(first, piece);
  }

  std::vector<Index3> taken;
  const auto points =
    mapped(claims, [](const auto& claim) { return Box{ claim.first, { 1, 1, 1 } }; });
  for (const auto& [place, index] :
    overlapsBetween(points, mapped(ownership.pieces, &OwnedPiece::real)))
  {
    const Index3& point = points[place].origin;
    const std::vector<Box>& owned = ownership.pieces[index].owned;
    if (const std::optional<sparse::BlockMap>& map = maps[index]; map &&
      anyOf(owned, [&](const Box& box) { return holds(box, point); }) &&
      map->topology.view().placeOf(point) != sparse::kAbsent)
    {
      taken.push_back(point);
    }
  }
  for (const Index3& point : ownership.ranks.allGatherV(taken))
  {
    claims.erase(point);
  }
  std::vector<std::vector<Index3>> unclaimed(maps.size());
  for (const auto& [point, piece] : claims)
  {
    unclaimed[piece].push_back(point);
  }
  return unclaimed;
}

} // namespace

vtkSmartPointer<vtkDataArray> newSparseArray(
  const SparseForm& form, ValueRanges measured, vtkDataArray* like, Backend backend)
{
  const auto named = newEmptyArray(vtkTypeOf(form->shape().type), form->format().name);
  return newOnDemandArray(form, std::move(measured), like ? like : named.Get(), backend);
}

vtkSmartPointer<vtkDataArray> newCombinedArray(const std::shared_ptr<const Source>& first,
  const std::shared_ptr<const Source>& second, const std::string& name, ScalarType type,
  void (*combine)(const Source& first, const Source& second, const Components& result))
{
  const SparseForm one = sparse::asSparse(first);
  const SparseForm other = sparse::asSparse(second);
  if (!one || !other)
  {
    return nullptr;
  }
  const int components = one->shape().components;
  const auto result =
    sparse::Channel::allocate({ name, type, components, sparse::tupleOf(0, type, components) },
      Space::Host, one->topology().voxels);
  combine(*one->values(), *other->values(), result.views());
  const auto form = std::make_shared<sparse::SparseArray>(one->topology(), result);
  return newSparseArray(form, form->measure(), nullptr, Backend::Auto);
}

SparseForm sparseFormOf(vtkDataArray* array, const Index3& size, Backend backend)
{
  // Only a sparse array is worth bringing up to date.
  return sparse::asSparse(backingOf(array).source)
    ? sparse::asSparse(currentBackingOf(array, size, backend).source)
    : nullptr;
}

DistributedBlocks sparseAmong(const DistributedBlocks& grids, bool ofCells)
{
  const auto isSparse = [](vtkDataArray* array)
  { return sparse::asSparse(backingOf(array).source); };
  const auto here = indicesWhere(grids.size(), [&](std::size_t index)
    { return anyOf(dataArraysIn(attributesOf(grids[index], ofCells)), isSparse); });
  std::set<vtkDataSet*> sparse;
  for (const std::size_t index : grids.ranks().allGatherV(here))
  {
    sparse.insert(grids[index]);
  }
  return grids.where([&](vtkDataSet* grid) { return sparse.count(grid) > 0; });
}

Maps mapsOf(const BlockOwnership& ownership, Backend backend)
{
  return mapped(ownership.pieces,
    [&](const OwnedPiece& piece) { return mapOf(piece, ownership.isOfCells, backend); });
}

bool areAlike(const BlockOwnership& ownership, const Maps& maps)
{
  std::vector<std::string> kinds;
  for (std::size_t index = 0; index < maps.size(); ++index)
  {
    if (const std::optional<sparse::BlockMap>& map = maps[index]; ownership.pieces[index].isHere())
    {
      const int side = map ? map->topology.layout.side() : 0;
      std::string& kind = kinds.emplace_back(1, static_cast<char>(side));
      for (std::size_t channel = 0; map && channel < map->channels.size(); ++channel)
      {
        const sparse::Format& format = map->channels[channel].format;
        kind += format.name + '\0' + static_cast<char>(format.type) +
          std::to_string(format.components) + '\0';
      }
    }
  }
  kinds = ownership.ranks.allGatherV(kinds);
  return kinds.front().front() != 0 && std::equal(kinds.begin() + 1, kinds.end(), kinds.begin());
}

void addChannels(const sparse::BlockMap& map, vtkDataSetAttributes* attributes,
  vtkDataSetAttributes* others, Backend backend)
{
  for (sparse::Channel channel : map.channels)
  {
    const std::vector<double> fills = std::exchange(channel.format.fills, {});
    const char* name = channel.format.name.c_str();
    vtkDataArray* like = attributes->GetArray(name);
    like = like || !others ? like : others->GetArray(name);
    const auto form = std::make_shared<sparse::SparseArray>(map.topology, channel);
    const vtkSmartPointer<vtkDataArray> array =
      newSparseArray(form, form->measure(), like, backend);
    setFillValues(array, fills);
    attributes->AddArray(array);
  }
}

sparse::HeldMap heldPartOf(
  const std::optional<sparse::BlockMap>& map, const OwnedPiece& piece, std::uint8_t bits)
{
  return { { piece.real, rankOf(piece.grid) },
    map ? std::optional(ownedPartOf(*map, piece, bits)) : std::nullopt };
}

void keepOwnedParts(Maps& maps, const BlockOwnership& ownership, std::uint8_t bits)
{
  // A piece with other arrays than its neighbour's may need a shared point that is inactive there.
  std::vector<std::vector<Index3>> unclaimed = !ownership.isOfCells && ownership.isSharedByBoxes &&
      maps.size() > 1 && !areAlike(ownership, maps)
    ? unclaimedPointsOf(maps, ownership, bits)
    : std::vector<std::vector<Index3>>(maps.size());
  forEachPiece(mapped(maps, [](const auto& map) { return Workload{ map ? map->bytes() : 0 }; }),
    [&](std::size_t piece)
    {
      if (std::optional<sparse::BlockMap>& map = maps[piece])
      {
        sparse::BlockMap owned = ownedPartOf(*map, ownership.pieces[piece], bits);
        if (std::vector<Index3>& points = unclaimed[piece]; !points.empty())
        {
          const Shape positions{ ScalarType::Int64, { static_cast<Index>(points.size()), 1, 1 },
            3 };
          const sparse::BlockMap added = sparse::bin({ interleaved(points.data(), positions) }, {},
            sparse::Operation::Last, map->topology.layout);
          owned = relay(*map, merge(owned.topology, added.topology, sparse::Overlay::Union));
        }
        map = owned;
      }
    });
}

void unshareSparseArrays(const std::vector<vtkDataSet*>& grids, Backend backend)
{
  forEachSparseArray(grids,
    [&](vtkDataSetAttributes* attributes, vtkDataArray* array, const SparseForm& form,
      const ValueRanges& measured)
    { attributes->AddArray(newSparseArray(form, measured, array, backend)); });
}

void requireExpandable(const std::vector<vtkDataSet*>& grids)
{
  forEachSparseArray(grids,
    [](vtkDataSetAttributes*, vtkDataArray* array, const SparseForm& form, const ValueRanges&)
    { requireExpandable(array, form->shape()); });
}

} // namespace vkern
