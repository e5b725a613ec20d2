#include "sparse/Sparsify.h"

#include "core/Overlaps.h"
#include "source/PieceLoop.h"
#include "sparse/Column.h"
#include "sparse/DenseKernels.h"
#include "sparse/MapKernels.h"

#include <cmath>
#include <map>
#include <random>

namespace vkern::sparse
{
namespace
{

constexpr Index kSampleCount = 1024;

// Larger than the pipeline's usual tiles, since each value is touched once and needs no cache.
Index tileBytesIn(Space space)
{
  return space == Space::Device ? 16 << 20 : 2 << 20;
}

/// Each tile is a box of blocks with consecutive keys.
Tiling tilesOf(const BlockLayout& layout, Index tupleBytes, Space space)
{
  Index blockBytes = tupleBytes;
  for (const Index length : layout.domain.size)
  {
    blockBytes *= std::clamp<Index>(length, 1, layout.side());
  }
  return { layout.blocks.size, 1, tileBytesIn(space) / (blockBytes + layout.words() * 8) };
}

void mark(
  const Components& values, const std::vector<Selector>& selectors, MarkJob& job, gpu::Stream queue)
{
  for (std::size_t component = 0; component < selectors.size(); ++component)
  {
    job.window = { values[component], job.layout.domain.origin };
    job.selector = selectors[component];
    dispatch(
      values[component].space, [&](auto target) { markOn<decltype(target)::value>(job, queue); });
    job.isFirst = false;
  }
}

void pack(const Components& values, const Index3& origin, const TopologyView& topology,
  const Components& packed, Index firstPlace, gpu::Stream queue)
{
  for (std::size_t component = 0; component < values.size(); ++component)
  {
    const MoveJob job{ { values[component], origin }, topology, packed[component], firstPlace,
      false };
    dispatch(
      values[component].space, [&](auto target) { moveOn<decltype(target)::value>(job, queue); });
  }
}

/// Of topologies of consecutive tiles, whose keys count from their tile's first block.
Topology joined(const std::vector<Topology>& parts, const Tiling& tiles, const BlockLayout& layout)
{
  Topology whole(layout);
  const Index blocks = sumOf(parts, &Topology::blocks);
  whole.keys = { Space::Host, blocks };
  whole.masks = { Space::Host, blocks * layout.words() };
  whole.starts = { Space::Host, blocks + 1 };
  Index next = 0;
  for (Index tile = 0; tile < tiles.count(); ++tile)
  {
    const TopologyView part = parts[tile].view();
    const Key firstKey = flatten(tiles[tile].origin, layout.blocks.size);
    std::copy_n(
      part.masks, part.blocks * layout.words(), whole.masks.data() + next * layout.words());
    for (Index block = 0; block < part.blocks; ++block, ++next)
    {
      whole.keys.data()[next] = firstKey + part.keys[block];
      whole.starts.data()[next] = whole.voxels + part.starts[block];
    }
    whole.voxels += parts[tile].voxels;
  }
  whole.starts.data()[blocks] = whole.voxels;
  return whole;
}

std::vector<Index3> sampleOf(const Box& box)
{
  const bool takesAll = realProduct(box.size) <= kSampleCount;
  std::mt19937_64 random; // the standard fixes its numbers
  const auto below = [&](int axis) { return static_cast<Index>(random() % box.size[axis]); };
  return generated(takesAll ? product(box.size) : kSampleCount, [&](Index item)
    { return plus(box.origin, takesAll ? unflatten(item, box.size) : perAxis(below)); });
}

/// Returns how many of the counted tuples lie within `tolerance` of `centre` in every component.
int countNear(
  const std::map<Tuple, int>& counts, const Tuple& centre, const Shape& one, double tolerance)
{
  const auto componentOf = [&](const Tuple& tuple, int component)
  {
    return Column(interleaved(const_cast<std::byte*>(tuple.data()), one)[component])
      .read<double>(0);
  };
  int near = 0;
  for (const auto& [tuple, times] : counts)
  {
    bool isNear = true;
    for (int component = 0; component < one.components; ++component)
    {
      isNear &=
        std::abs(componentOf(tuple, component) - componentOf(centre, component)) <= tolerance;
    }
    near += isNear ? times : 0;
  }
  return near;
}

} // namespace

Tuple mostCommonTuple(const std::vector<Piece>& pieces, const Ranks& ranks, double tolerance)
{
  const Shape one = pieces.front().values->shape().withSize({ 1, 1, 1 });
  Sources voxels;
  for (const Index3& voxel : sampleOf(boundsOf(mapped(pieces, &Piece::placed))))
  {
    const auto piece = std::find_if(pieces.begin(), pieces.end(),
      [&](const Piece& candidate) { return holds(candidate.placed(), voxel); });
    if (piece != pieces.end() && piece->values->rank() == kHere)
    {
      voxels.push_back(partOf(piece->values, piece->origin, { voxel, one.size }));
    }
  }
  std::vector<Tuple> sample;
  Stage host(Backend::Cpu);
  for (const Components& values : copiesOf(voxels, host))
  {
    const auto* first = static_cast<const std::byte*>(values.front().data);
    sample.emplace_back(first, first + one.bytes());
  }
  std::map<Tuple, int> counts;
  int most = 0;
  for (const Tuple& tuple : ranks.allGatherV(sample))
  {
    most = std::max(most, ++counts[tuple]);
  }
  if (counts.empty()) // the pieces are specks in their box, or nothing of them counts
  {
    const Piece& first = pieces.front();
    return mostCommonTuple(
      { { first.values, { {}, first.values->shape().size } } }, ranks, tolerance);
  }

  std::vector<std::pair<double, Tuple>> tied;
  for (const auto& [tuple, times] : counts)
  {
    const auto value =
      Column(interleaved(const_cast<std::byte*>(tuple.data()), one).front()).read<double>(0);
    if (times == most)
    {
      tied.emplace_back(std::isnan(value) ? HUGE_VAL : value, tuple);
    }
  }
  std::sort(tied.begin(), tied.end());
  const Tuple& common = tied[(tied.size() - 1) / 2].second;
  if (tolerance > 0)
  {
    Tuple zero(common.size());
    const int near = countNear(counts, common, one, tolerance);
    const bool isNoise = most == 1 || 2 * most <= near;
    if (isNoise && 2 * countNear(counts, zero, one, tolerance) >= std::max(near, 1))
    {
      return zero;
    }
  }
  return common;
}

Workload workloadOf(const std::vector<Criterion>& criteria)
{
  return combined(workloadsOf(mapped(criteria, &Criterion::source)));
}

Topology findActive(const std::vector<Criterion>& criteria, const BlockLayout& layout,
  Backend backend, const Progress& progress)
{
  if (criteria.empty() || layout.domain.isEmpty())
  {
    return Topology(layout);
  }
  const Index tupleBytes =
    sumOf(criteria, [](const Criterion& own) { return own.source->shape().tupleBytes(); });
  const Tiling tiles = tilesOf(layout, tupleBytes, workloadOf(criteria).space);
  std::vector<Topology> parts(tiles.count());
  const auto markTile = [&](Index tile, Stage& stage)
  {
    const BlockLayout part(layout.voxelsOf(tiles[tile]), layout.side());
    const Index blocks = product(part.blocks.size);
    void* masks = stage.output(blocks * part.words() * Index{ sizeof(MaskWord) },
      [&parts, tile, part, blocks](void* host)
      {
        parts[tile] =
          MapKernels<Space::Host>::compact(part, blocks, nullptr, static_cast<MaskWord*>(host));
      });
    MarkJob job{ {}, part, {}, static_cast<MaskWord*>(masks), true };
    for (const auto& [source, selectors] : criteria)
    {
      mark(source->read(part.domain.relativeTo(layout.domain.origin), stage), selectors, job,
        stage.stream());
    }
  };
  runOn(backend, workloadOf(criteria),
    [&](Backend chosen) { forEachTile(chosen, tiles.count(), progress, markTile); });
  return joined(parts, tiles, layout);
}

Channel gather(const Topology& topology, const Source& source, Format format, Backend backend,
  const Progress& progress, ValueRanges* measured)
{
  const BlockLayout& layout = topology.layout;
  Channel channel = Channel::allocate(std::move(format), Space::Host, topology.voxels);
  const Tiling tiles = tilesOf(layout, source.shape().tupleBytes(), source.space());
  const TopologyView blocks = topology.view();
  const auto firstKeyOf = [&](Index tile)
  { return flatten(tiles[tile].origin, layout.blocks.size); };
  std::vector<Span> runs; // the blocks of each tile that has any
  for (Index first = 0; first < blocks.blocks; first = runs.back().end)
  {
    const Index next = partitionPoint(
      0, tiles.count(), [&](Index tile) { return firstKeyOf(tile) <= blocks.keys[first]; });
    runs.push_back(
      { first, next < tiles.count() ? blocks.firstBlockFrom(firstKeyOf(next)) : blocks.blocks });
  }
  const auto packRun = [&](Index index, Stage& stage, ValueRanges& ranges)
  {
    const Span& run = runs[index];
    const Index side = layout.side();
    Box bounding;
    for (Index block = run.first; block < run.end; ++block)
    {
      bounding = bounding.boundingUnion({ blocks.cornerOf(block), { side, side, side } });
    }
    const Box box = bounding.intersection(layout.domain);
    const Span places = topology.placesOf(run);
    const Components values = source.read(box.relativeTo(layout.domain.origin), stage);
    const Components packed = stage.output(crop(channel.views(), places.box()));
    pack(values, box.origin, topology.stageRun(run, stage), packed, places.first, stage.stream());
    if (measured)
    {
      findRanges(packed, stage, ranges);
    }
  };
  const auto count = static_cast<Index>(runs.size());
  ValueRanges ranges;
  runOn(backend, source.workload(count * tileBytesIn(source.space())),
    [&](Backend chosen) { ranges = reduceTiles<ValueRanges>(chosen, count, progress, packRun); });
  if (measured)
  {
    *measured = ranges;
  }
  return channel;
}

BlockMap sparsifyOnDevice(const std::vector<DeviceArray>& arrays, const BlockLayout& layout)
{
  if constexpr (gpu::kBuilt)
  {
    const Index blocks = product(layout.blocks.size);
    const Storage<MaskWord> masks(Space::Device, blocks * layout.words());
    MarkJob job{ {}, layout, {}, masks.data(), true };
    for (auto array = arrays.begin(); blocks > 0 && array != arrays.end(); ++array)
    {
      mark(array->values, array->selectors, job, gpu::threadStream());
    }
    BlockMap map{ MapKernels<Space::Device>::compact(
      layout, job.isFirst ? 0 : blocks, nullptr, masks.data()) };
    for (const DeviceArray& array : arrays)
    {
      map.channels.push_back(Channel::allocate(array.format, Space::Device, map.topology.voxels));
      if (map.topology.voxels > 0)
      {
        pack(array.values, layout.domain.origin, map.topology.view(), map.channels.back().views(),
          0, gpu::threadStream());
      }
    }
    gpu::synchronize(gpu::threadStream());
    return map;
  }
  throw DeviceError(gpu::whyUnavailable());
}

} // namespace vkern::sparse
