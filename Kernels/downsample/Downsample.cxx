// A tile that holds whole cubes of one place writes their values. Any other tile gives states,
// which the host joins in the order of the tiles. So sums repeat exactly, and no chunk is decoded
// twice.
#include "downsample/Downsample.h"

#include "core/Overlaps.h"
#include "downsample/Part.h"
#include "downsample/Partial.h"
#include "reduce/Projection.h"

#include <atomic>

namespace vkern::downsample
{
namespace
{

// States are kept for a batch of this many values of the result.
constexpr Index kBatchValues = 1 << 20;

struct Tile
{
  const Part* part;
  Box box;
  const RankBox* place; // or null, if the tile gives states
};

/// Runs one pass over a volume, with one list of fill values.
class Pass
{
public:
  Pass(const reduce::Volume& volume, const std::vector<Part>& parts, const Request& request,
    const std::vector<RankBox>& places, const Fills& fills)
    : parts_(parts)
    , request_(request)
    , places_(places)
    , ranks_(volume.ranks)
    , components_(volume.shape().components)
    , wanted_(boundsOf(mapped(places, &RankBox::box)))
    , model_{ request.operation.value_or(Operation::Min),
      reduce::OperandReader(volume, fills).withoutValues({}) }
  {
    for (const RankBox& share : volume.shares())
    {
      shared_.push_back(share.isHere() ? Box() : request.cubesOf(share.box));
    }
    for (const RankBox& place : places)
    {
      shared_.push_back(place.isHere() ? Box() : place.box);
    }
    eraseIf(shared_, &Box::isEmpty);
  }

  /// Returns whether any rank has met a value of a sentinel's size. Collective.
  bool run(Backend backend, const Progress& progress)
  {
    Workload workload;
    for (const Part& part : parts_)
    {
      workload.include(part.workloadIn(placesIn(request_.cubes, wanted_)));
    }
    runOn(anyOf(parts_, std::not_fn(&Part::isSparse)) ? backend : Backend::Cpu, workload,
      [&](Backend chosen) { runHere(chosen, progress); });
    finish(exchange(forAllRanks_, places_, ranks_), model_, places_);
    return ranks_.any(isSuspect_);
  }

private:
  void runHere(Backend backend, const Progress& progress)
  {
    forAllRanks_.clear();
    const std::vector<std::vector<Tile>> groups = groupsFor(backend);
    const auto all = static_cast<Index>(sumOf(groups, &std::vector<Tile>::size));
    Index deviceBytes = 1;
    for (const Part& part : parts_)
    {
      deviceBytes = std::max(deviceBytes, backend == Backend::Gpu ? part.deviceBytes() : 0);
    }
    Index done = 0;
    for (const std::vector<Tile>& tiles : groups)
    {
      const auto count = static_cast<Index>(tiles.size());
      std::vector<Partial> partials(tiles.empty() || tiles.front().place ? 0 : count);
      const auto work = [&](Index tile, Stage& stage)
      {
        Stage host(Backend::Cpu);
        fold(tiles[tile], partials.empty() ? nullptr : &partials[tile],
          tiles[tile].part->isSparse() ? host : stage);
        host.finish();
      };
      forEachTile(backend, count, partOf(progress, done, count, all), work, deviceBytes);
      finish(withoutShared(std::move(partials)), model_, places_);
      done += count;
    }
  }

  /// Returns the tiles that give states, batch by batch, and last all tiles that give values.
  std::vector<std::vector<Tile>> groupsFor(Backend backend) const
  {
    // Batches that are multiples of a grain in cubes also end where chunks do.
    Index grain = 1;
    for (const Part& part : parts_)
    {
      grain = std::max(grain, part.grain());
    }
    const Box aligned = roundedOut(wanted_, grain).intersection({ {}, countsOf(request_.cubes) });
    const Tiling tiling(aligned.size, grain, kBatchValues / components_);
    const std::vector<Box> batches = generated(tiling.count(),
      [&](Index batch)
      {
        return placesIn(
          request_.cubes, tiling[batch].movedBy(aligned.origin).intersection(wanted_));
      });

    std::vector<std::vector<Tile>> groups(batches.size() + 1);
    for (const auto& [batch, part] : overlapsBetween(batches, mapped(parts_, &Part::box)))
    {
      for (const Box& box : parts_[part].tilesIn(batches[batch], backend))
      {
        const RankBox* place = onlyPlaceOf(box);
        (place ? groups.back() : groups[batch]).push_back({ &parts_[part], box, place });
      }
    }
    return groups;
  }

  /// Returns null unless the tile holds whole cubes, which one place on this rank wants and no
  /// other.
  const RankBox* onlyPlaceOf(const Box& tile) const
  {
    const Box cubes = request_.cubesOf(tile);
    const auto overlaps = [&](const RankBox& place)
    { return !place.box.intersection(cubes).isEmpty(); };
    const auto first = std::find_if(places_.begin(), places_.end(), overlaps);
    const bool isWhole = !request_.operation || placesIn(request_.cubes, cubes) == tile;
    return isWhole && first != places_.end() && first->isHere() && first->box.contains(cubes) &&
        std::none_of(first + 1, places_.end(), overlaps)
      ? &*first
      : nullptr;
  }

  void fold(const Tile& tile, Partial* partial, Stage& stage)
  {
    Fold common = model_;
    const Box cubes = common.coarse = request_.cubesOf(tile.box);
    common.alarm = static_cast<reduce::Alarms*>(stage.output(sizeof(reduce::Alarms),
      [this](void* host)
      {
        if (*static_cast<reduce::Alarms*>(host) != 0)
        {
          isSuspect_ = true;
        }
      }));
    stage.clear(common.alarm, sizeof(reduce::Alarms));
    std::vector<Fold> folds(components_, common);
    if (partial)
    {
      const Index bytes = product(cubes.size) * kStateBytes;
      const auto keep = [partial, cubes, all = bytes * components_](void* host)
      {
        *partial = { cubes,
          { static_cast<std::byte*>(host), static_cast<std::byte*>(host) + all } };
      };
      auto* states = static_cast<std::byte*>(stage.output(bytes * components_, keep));
      for (int component = 0; component < components_; ++component)
      {
        folds[component].states = states + component * bytes;
      }
    }
    else
    {
      const Components result =
        stage.output(crop(tile.place->values, cubes.relativeTo(tile.place->box.origin)));
      for (int component = 0; component < components_; ++component)
      {
        folds[component].result = result[component];
      }
    }
    tile.part->fold(tile.box, std::move(folds), stage);
  }

  /// Sets the cubes aside that other ranks add to or want, and returns the rest.
  std::vector<Partial> withoutShared(std::vector<Partial> partials)
  {
    std::vector<Partial> rest;
    for (Partial& partial : partials)
    {
      const std::vector<Box> own = withoutAll({ partial.cubes }, shared_);
      const auto cropped = [&](const Box& box) { return partial.crop(box); };
      append(forAllRanks_, mapped(withoutAll({ partial.cubes }, own), cropped));
      append(rest, mapped(own, cropped));
      partial = {};
    }
    return rest;
  }

  const std::vector<Part>& parts_;
  const Request& request_;
  const std::vector<RankBox>& places_;
  Ranks ranks_;
  int components_;
  Box wanted_;
  Fold model_;
  std::vector<Box> shared_;
  std::vector<Partial> forAllRanks_;
  std::atomic<bool> isSuspect_{ false };
};

} // namespace

ScalarType Request::resultTypeOf(ScalarType type) const
{
  return operation ? reduce::resultTypeOf(*operation, type) : type;
}

Box Request::cubesOf(const Box& box) const
{
  const auto rangeOn = [&](int axis)
  {
    const CubeRow& row = cubes[axis];
    const auto sampleFrom = [&](Index place)
    { return std::min(ceilDiv(place, row.factor), row.count); };
    return operation ? std::pair(row.cubeOf(box.origin[axis]), row.cubeOf(box.end(axis) - 1) + 1)
                     : std::pair(sampleFrom(box.origin[axis]), sampleFrom(box.end(axis)));
  };
  return box.isEmpty() ? Box() : boxSpanning(rangeOn);
}

Fills downsample(const reduce::Volume& volume, const Request& request,
  const std::vector<RankBox>& places, Backend backend, const Progress& progress)
{
  const std::vector<Part> parts = Part::allOf(volume, request);
  FillFinder finder = reduce::fillFinderOf({ volume }, request.missing);
  runSkippingSentinels({ &finder },
    [&] { return Pass(volume, parts, request, places, finder.fills()).run(backend, progress); });
  return finder.fills();
}

} // namespace vkern::downsample
