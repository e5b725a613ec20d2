#include "contour/WritingPlan.h"

#include "core/BitCount.h"

#include <set>

namespace vkern::contour
{
namespace
{

// A batch's part of the result passes through pinned memory, or stays in a core's cache.
constexpr Index kPointsPerBatchOnGpu = 1 << 17;
constexpr Index kPointsPerBatchOnCpu = 1 << 14;
constexpr Index kBatchesInWorkspace = 12;
constexpr Index kBlocksPerBatchOnCpu = 4;
constexpr Index kFlatBlocksPerBatchOnCpu = 32;

// A point has an origin, a weight, a position, a normal and two triangles.
constexpr Index kDeviceBytesPerPoint = 80;

/// What a batch has so far.
struct Load
{
  Index blocks = 0;
  Index points = 0;
  Index deviceBytes = 0;
  std::set<Index3> read; // the origins of the blocks whose values it needs
};

bool isFull(const Load& load, const Surface& surface)
{
  if (surface.backend() == Backend::Gpu)
  {
    return load.points >= kPointsPerBatchOnGpu ||
      load.deviceBytes >= deviceWorkspace() / kBatchesInWorkspace;
  }
  return load.points >= kPointsPerBatchOnCpu ||
    load.blocks == (surface.job().dims < 3 ? kFlatBlocksPerBatchOnCpu : kBlocksPerBatchOnCpu);
}

/// Estimates the GPU's workspace that blocks take.
class DeviceCost
{
public:
  explicit DeviceCost(const Surface& surface)
    : surface_(surface)
  {
    const auto carried = surface.blocks().field().grid().carriedReaders();
    carriedBytes_ = surface.blocks().deviceBytesToRead(carried);
    pointBytes_ = kDeviceBytesPerPoint +
      2 * sumOf(carried, [](const BoxReader* reader) { return reader->shape().tupleBytes(); });
  }

  void add(int block, Load& load) const
  {
    const Blocks& blocks = surface_.blocks();
    const Surface::Patch& patch = *surface_.patchIn(block);
    const Index numberedBytes =
      blocks.maskBytes() / Index{ sizeof(Row) } * Index{ sizeof(NumberedRow) };
    load.deviceBytes += patch.points() * pointBytes_ + 2 * numberedBytes;
    forEachBit(blocks.field().scalars() ? patch.reach.gradients : patch.reach.ends,
      [&](int neighbour)
      {
        const Box points = blocks.pointsOf(block, neighbour).intersection(blocks.points());
        if (!points.isEmpty() && load.read.insert(points.origin).second)
        {
          load.deviceBytes +=
            surface_.deviceBytesToReread(blocks.neighbourOf(block, neighbour)) + carriedBytes_;
        }
      });
  }

private:
  const Surface& surface_;
  Index carriedBytes_;
  Index pointBytes_;
};

} // namespace

WritingPlan planWriting(const Surface& surface)
{
  const DeviceCost cost(surface);
  WritingPlan plan;
  Load load;
  for (int block = 0; block < surface.blocks().candidateCount(); ++block)
  {
    const Surface::Patch* patch = surface.patchIn(block);
    if (!patch)
    {
      continue;
    }
    if (plan.batches.empty() || isFull(load, surface))
    {
      plan.batches.emplace_back();
      load = {};
    }
    plan.batches.back().push_back(block);
    ++load.blocks;
    load.points += patch->points();
    if (surface.backend() == Backend::Gpu)
    {
      cost.add(block, load);
      plan.deviceBytesPerBatch = std::max(plan.deviceBytesPerBatch, load.deviceBytes);
    }
  }
  return plan;
}

} // namespace vkern::contour
