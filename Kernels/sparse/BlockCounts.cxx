#include "sparse/BlockCounts.h"

#include "exec/TileLoop.h"

#include <mutex>

namespace vkern::estimate
{
namespace
{

/// Runs of blocks that share no block of the largest size: its layers along z that have any.
std::vector<sparse::Span> layersOf(const sparse::Topology& topology)
{
  const sparse::TopologyView view = topology.view();
  const sparse::BlockLayout largest(topology.layout.domain, kBlockSizes.back());
  const auto layerOf = [&](Index block) { return largest.blockOf(view.cornerOf(block))[2]; };
  std::vector<sparse::Span> layers;
  for (Index first = 0; first < view.blocks; first = layers.back().end)
  {
    layers.push_back({ first,
      sparse::partitionPoint(
        first, view.blocks, [&](Index block) { return layerOf(block) == layerOf(first); }) });
  }
  return layers;
}

/// A run's blocks at each size. Those of one size give those of the next.
std::vector<BlockCount> countRun(const sparse::Topology& topology, const sparse::Span& run)
{
  const Box& domain = topology.layout.domain;
  std::vector<sparse::Key> keys(topology.keys.data() + run.first, topology.keys.data() + run.end);
  std::vector<BlockCount> counts;
  for (const int side : kBlockSizes)
  {
    const sparse::BlockLayout layout(domain, side);
    const sparse::BlockLayout next(domain, std::min(2 * side, kBlockSizes.back()));
    BlockCount count{ side, static_cast<Index>(keys.size()) };
    for (sparse::Key& key : keys)
    {
      const Box block{ layout.cornerOf(key), { side, side, side } };
      count.voxelsInBlocks += product(block.intersection(domain).size);
      key = next.keyOf(block.origin);
    }
    counts.push_back(count);
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end()); // halves what is to sort
    std::sort(keys.begin(), keys.end());
    keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  }
  return counts;
}

} // namespace

std::vector<BlockCount> countBlocks(const std::vector<sparse::BlockMap>& maps)
{
  std::vector<BlockCount> totals(kBlockSizes.size());
  Index voxels = 0;
  Index bytesAtAnySize = 0;
  std::mutex mutex;
  for (const sparse::BlockMap& map : maps)
  {
    const std::vector<sparse::Span> layers = layersOf(map.topology);
    forEachTile(Backend::Cpu, static_cast<Index>(layers.size()), {},
      [&](Index layer, Stage& /*stage*/)
      {
        const std::vector<BlockCount> counts = countRun(map.topology, layers[layer]);
        const std::scoped_lock lock(mutex);
        for (std::size_t size = 0; size < totals.size(); ++size)
        {
          totals[size].include(counts[size]);
        }
      });
    voxels += map.topology.voxels;
    bytesAtAnySize += sparse::Topology().bytes();
    for (const sparse::Channel& channel : map.channels)
    {
      bytesAtAnySize += channel.format.shapeOf(map.topology.voxels).bytes();
    }
  }
  for (std::size_t size = 0; size < totals.size(); ++size)
  {
    BlockCount& total = totals[size];
    total.side = kBlockSizes[size];
    total.activeVoxels = voxels;
    const Index blockBytes = sizeof(sparse::Key) + sizeof(Index) +
      sizeof(sparse::MaskWord) * sparse::BlockLayout({}, total.side).words();
    total.bytes = bytesAtAnySize + total.blocks * blockBytes;
  }
  return totals;
}

} // namespace vkern::estimate
