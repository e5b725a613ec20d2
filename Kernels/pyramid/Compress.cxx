#include "pyramid/Compress.h"

#include "core/Overlaps.h"
#include "measure/FillFinder.h"
#include "pyramid/PyramidArray.h"
#include "source/Exchange.h"
#include "source/PieceLoop.h"

#include <map>
#include <set>

namespace vkern::pyramid
{
namespace
{

// For Auto. Measured on a Xeon core with AVX-512, float32 at about five bits a value.
constexpr double kCodedValuesPerCoreSecond = 0.07e9;

/// A box of whole chunks, and its values.
struct Batch
{
  Box box;
  std::vector<Piece> parts; // in the indices of the array
};

/// A piece in the indices of its array.
struct Member
{
  std::size_t index;
  Box box;
  std::vector<Box> owned;
};

/// One array to code on this rank.
struct Task
{
  Shape shape;
  std::vector<Batch> batches;
  std::vector<Member> members;
  bool isSeparate = false; // The array is one piece, which counts all of its bytes.
};

std::vector<Task> tasksOfSeparatePieces(
  const std::vector<Piece>& pieces, const std::vector<PieceExtent>& extents)
{
  std::vector<Task> tasks;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    if (const Piece& piece = pieces[index]; piece.values->rank() == kHere)
    {
      const auto inPiece = [&](const Box& box)
      { return box.relativeTo(extents[index].all.origin); };
      const std::vector<Box> owned =
        extents.empty() ? std::vector{ piece.box } : mapped(extents[index].owned, inPiece);
      tasks.push_back({ piece.values->shape(), { { piece.box, { piece } } },
        { { index, piece.box, owned } }, true });
    }
  }
  return tasks;
}

/// Brings each rank the values of all chunks that its pieces touch. Collective.
std::vector<Task> tasksOfLattice(const std::vector<Piece>& pieces, const ArrayLayout& layout)
{
  const ChunkGrid chunks = PyramidArray::chunksOf(layout.whole.size);
  const Box all{ {}, layout.whole.size };
  const auto inArray = [&](const Box& box) { return box.relativeTo(layout.whole.origin); };
  Task task{ pieces.front().values->shape().withSize(all.size), {}, {} };
  std::map<int, std::set<Index>> chunksOfRanks;
  std::vector<RankBox> places;
  for (std::size_t index = 0; index < pieces.size(); ++index)
  {
    const int rank = pieces[index].values->rank();
    const Box box = inArray(layout.extents[index].all);
    const std::vector<Index> touched = box.isEmpty() ? std::vector<Index>() : chunks.touching(box);
    const std::vector<Box> added = mapped(
      filtered(touched, [&](Index chunk) { return chunksOfRanks[rank].insert(chunk).second; }),
      [&](Index chunk) { return chunks[chunk].intersection(all); });
    const bool areAllNew = !added.empty() && added.size() == touched.size();
    for (const Box& place : areAllNew ? std::vector{ boundsOf(added) } : added)
    {
      places.push_back({ place, rank });
    }
    if (rank == kHere)
    {
      task.members.push_back({ index, box, mapped(layout.extents[index].owned, inArray) });
    }
  }
  const std::vector<std::vector<Piece>> found = fetch(layout.parts, places, layout.ranks);
  for (std::size_t place = 0; place < places.size(); ++place)
  {
    if (places[place].isHere())
    {
      task.batches.push_back({ places[place].box, found[place] });
    }
  }
  return std::vector<Task>(task.members.empty() ? 0 : 1, task);
}

/// An array that is being written, and its chunks.
struct Destination
{
  Destination(const Shape& shape, const Plan& plan)
    : store(std::make_shared<MemoryChunks>(shape, PyramidArray::chunksOf(shape.size)))
    , array(std::make_shared<PyramidArray>(shape, plan.codings, store))
  {
  }

  std::shared_ptr<MemoryChunks> store;
  std::shared_ptr<PyramidArray> array;
};

/// Codes the chunks of a task, and measures each of its pieces.
class TaskEncoder
{
public:
  TaskEncoder(const Task& task, const Plan& plan, Backend backend, const Destination& destination)
    : task_(task)
    , plan_(plan)
    , backend_(backend)
    , store_(destination.store)
    , array_(destination.array)
  {
    for (const Batch& batch : task.batches)
    {
      addTilesOf(batch);
    }
    for (std::size_t member = 0; member < task.members.size(); ++member)
    {
      const auto& [index, box, owned] = task.members[member];
      append(
        regions_, mapped(owned, [&](const Box& part) { return Region{ part, member, true }; }));
      append(regions_,
        mapped(withoutAll({ box }, owned),
          [&](const Box& part) { return Region{ part, member, false }; }));
    }
    overlaps_ = overlapsBetween(mapped(tiles_, &Tile::box), mapped(regions_, &Region::box));
    comparisons_.resize(overlaps_.size());
  }

  void run(const Progress& progress, std::vector<CompressedPiece>& results)
  {
    Index deviceBytes = 1;
    for (const Tile& tile : backend_ == Backend::Gpu ? tiles_ : std::vector<Tile>())
    {
      deviceBytes = std::max(deviceBytes, array_->deviceBytesFor(tile.box.size));
    }
    forEachTile(
      backend_, static_cast<Index>(tiles_.size()), progress,
      [&](Index tile, Stage& stage) { encodeTile(tile, stage); }, deviceBytes);

    for (const Member& member : task_.members)
    {
      results[member.index] = { array_, partOf(array_, {}, member.box), {}, backend_,
        task_.isSeparate
          ? array_->storedBytes()
          : sumOf(member.owned, [&](const Box& box) { return bytesStartingIn(box); }),
        plan_.fills, plan_.bound };
    }
    for (std::size_t overlap = 0; overlap < overlaps_.size(); ++overlap)
    {
      const Region& region = regions_[overlaps_[overlap].second];
      Comparison& own = comparisons_[overlap];
      results[task_.members[region.member].index].comparison.include(
        region.isOwned ? own : own.withoutSums());
    }
  }

private:
  struct Tile
  {
    Box box;
    Index3 origin; // of the sources
    std::shared_ptr<const Source> masked;
    std::shared_ptr<const Source> exact;
  };

  struct Region
  {
    Box box;
    std::size_t member;
    bool isOwned;
  };

  void addTilesOf(const Batch& batch)
  {
    const Shape shape = task_.shape.withSize(batch.box.size);
    const auto parts =
      mapped(batch.parts, [&](const Piece& part) { return part.relativeTo(batch.box.origin); });
    const auto exact = JoinedSource::of(shape, parts);
    const bool hasBlanks = anyOf(parts, [](const Piece& part) { return part.blanks.flags; });
    const auto masked = hasBlanks && plan_.bound > 0
      ? joinedAs({ searchable(exact)->shape().type, shape.size, shape.components }, parts, true)
      : exact;
    const Tiling tiles = array_->tilesFor(backend_, shape.size, masked->space());
    for (Index tile = 0; tile < tiles.count(); ++tile)
    {
      tiles_.push_back({ tiles[tile].movedBy(batch.box.origin), batch.box.origin, masked, exact });
    }
  }

  void encodeTile(std::size_t number, Stage& stage)
  {
    const Tile& tile = tiles_[number];
    const Box inSources = tile.box.relativeTo(tile.origin);
    const Components exact = tile.exact->read(inSources, stage);
    const Components masked =
      tile.masked == tile.exact ? exact : tile.masked->read(inSources, stage);
    const Components decoded = array_->write(tile.box, masked, exact, stage, *store_);
    for (auto overlap =
           std::lower_bound(overlaps_.begin(), overlaps_.end(), Pairs::value_type(number, 0));
      overlap != overlaps_.end() && overlap->first == number; ++overlap)
    {
      const Box part =
        regions_[overlap->second].box.intersection(tile.box).relativeTo(tile.box.origin);
      compare(crop(isFloating(task_.shape.type) ? masked : exact, part), crop(decoded, part),
        plan_.fills, stage, comparisons_[overlap - overlaps_.begin()]);
    }
  }

  /// Returns the stored bytes of the chunks whose first value lies in `box`.
  Index bytesStartingIn(const Box& box) const
  {
    const ChunkGrid& chunks = array_->chunks();
    return box.isEmpty()
      ? 0
      : sumOf(chunks.touching(box), [&](Index chunk)
          { return holds(box, chunks[chunk].origin) ? array_->storedBytesOf(chunk) : 0; });
  }

  const Task& task_;
  const Plan& plan_;
  Backend backend_;
  std::shared_ptr<MemoryChunks> store_;
  std::shared_ptr<PyramidArray> array_;
  std::vector<Tile> tiles_;
  std::vector<Region> regions_;
  Pairs overlaps_; // of tiles and regions
  std::vector<Comparison> comparisons_;
};

Workload workloadOf(const Task& task)
{
  const auto isOnDevice = [](const Piece& part) { return part.values->space() == Space::Device; };
  return { sumOf(task.batches,
             [&](const Batch& batch) { return task.shape.withSize(batch.box.size).bytes(); }),
    kCodedValuesPerCoreSecond * static_cast<double>(sizeOf(task.shape.type)),
    anyOf(task.batches, [&](const Batch& batch) { return anyOf(batch.parts, isOnDevice); })
      ? Space::Device
      : Space::Host };
}

/// Runs a task for each slab, and gives them all one destination.
class ChunkEncoder : public SlabEncoder
{
public:
  ChunkEncoder(const Shape& shape, PieceExtent piece, Plan plan)
    : piece_(std::move(piece))
    , plan_(std::move(plan))
    , destination_(shape, plan_)
    , result_{ destination_.array, partOf(destination_.array, {}, piece_.all), {} }
  {
    result_.bound = plan_.bound;
  }

  Box boxFor(const Box& slab) const override
  {
    const ChunkGrid& chunks = destination_.array->chunks();
    const std::vector<Box> touched =
      mapped(chunks.touching(slab), [&](Index chunk) { return chunks[chunk]; });
    const Box starts = startsOf(slab, piece_.all);
    return boundsOf(
      filtered(touched, [&](const Box& chunk) { return holds(starts, chunk.origin); }))
      .intersection({ {}, chunks.size });
  }

  Backend encode(const Box& slab, const Piece& values, Backend backend) override
  {
    const Box box = boxFor(slab);
    const Task task{ destination_.array->shape(), { { box, { values.intersection(box) } } },
      { { 0, piece_.all.intersection(box),
        mapped(piece_.owned, [&](const Box& owned) { return owned.intersection(box); }) } } };
    std::vector<CompressedPiece> results(1);
    const Backend ran = runOn(backend, workloadOf(task),
      [&](Backend chosen) { TaskEncoder(task, plan_, chosen, destination_).run({}, results); });
    result_.comparison.include(results.front().comparison);
    result_.countedBytes += results.front().countedBytes;
    return ran;
  }

  Index storedBytes() const override { return destination_.array->storedBytes(); }

  CompressedPiece finish() override
  {
    destination_.store->finish();
    return result_;
  }

private:
  PieceExtent piece_;
  Plan plan_;
  Destination destination_;
  CompressedPiece result_;
};

} // namespace

std::unique_ptr<SlabEncoder> newSlabEncoder(const Shape& shape, PieceExtent piece, Plan plan)
{
  return std::make_unique<ChunkEncoder>(shape, std::move(piece), std::move(plan));
}

std::vector<CompressedPiece> compress(const std::vector<Piece>& pieces, const Plan& plan,
  Backend backend, const Progress& progress, const ArrayLayout& layout)
{
  // One array could keep the bound for only one of two values that pieces have in the same place.
  const bool areOneArray = !layout.extents.empty() && agreeWhereShared(pieces, layout);
  const std::vector<Task> tasks =
    areOneArray ? tasksOfLattice(pieces, layout) : tasksOfSeparatePieces(pieces, layout.extents);
  std::vector<CompressedPiece> results(pieces.size());
  runOnPieces(backend, mapped(tasks, workloadOf), progress,
    [&](std::size_t task, Backend chosen, const Progress& ofTask)
    {
      const Destination destination(tasks[task].shape, plan);
      TaskEncoder(tasks[task], plan, chosen, destination).run(ofTask, results);
      destination.store->finish();
    });
  for (CompressedPiece& result : results)
  {
    result.fills = plan.fills;
    result.exactness = plan.exactness;
  }
  return results;
}

} // namespace vkern::pyramid
