#include "runtime/Pipeline.h"

#include "runtime/Error.h"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <future>

namespace vkern
{
namespace
{

// A CPU tile and its decoded copy stay in a core's L2 cache.
constexpr Index kCpuTileBytes = Index{ 256 } << 10;
#define TUNE(name, value) (std::getenv(name) ? std::atol(std::getenv(name)) : (value))
#define kGpuTileBytes TUNE("TUNE_TILE", 4 << 20)
#define kMostStagingThreads TUNE("TUNE_THREADS", 16)
constexpr std::chrono::milliseconds kProgressInterval{ 50 };

/// Hands out tiles in order, until they run out or someone stops it.
class TileQueue
{
public:
  explicit TileQueue(Index count)
    : count_(count)
  {
  }

  bool take(Index& tile) { return (tile = next_++) < count_; }
  void stop() { next_ = count_; }
  double shareTaken() const
  {
    return std::min(1.0, static_cast<double>(next_) / static_cast<double>(count_));
  }

private:
  Index count_;
  std::atomic<Index> next_{ 0 };
};

using Work = std::function<void(Index, Stage&)>;

void drainOnCpu(TileQueue& queue, const Work& work)
{
  Stage stage(Backend::Cpu);
  for (Index tile = 0; queue.take(tile);)
  {
    work(tile, stage);
    stage.finish();
  }
}

/// Fills one stage while the other one's tile is on the GPU.
void drainOnGpu(TileQueue& queue, const Work& work)
{
  if constexpr (gpu::kBuilt)
  {
    gpu::bindThread();
  }
  Stage first(Backend::Gpu);
  Stage second(Backend::Gpu);
  Stage* filling = &first;
  Stage* inFlight = &second;
  for (Index tile = 0; queue.take(tile); std::swap(filling, inFlight))
  {
    work(tile, *filling);
    filling->submit();
    inFlight->finish();
  }
  inFlight->finish();
}

void drain(Backend backend, TileQueue& queue, const Work& work)
{
  try
  {
    backend == Backend::Gpu ? drainOnGpu(queue, work) : drainOnCpu(queue, work);
  }
  catch (...)
  {
    queue.stop();
    throw;
  }
}

} // namespace

int threadCount()
{
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof(allowed), &allowed);
  const char* setting = std::getenv("VOLUMEKERNELS_THREADS");
  const long chosen = setting ? std::strtol(setting, nullptr, 10) : 0;
  return static_cast<int>(std::clamp<long>(chosen > 0 ? chosen : CPU_COUNT(&allowed), 1, CPU_SETSIZE));
}

Tiling tilesFor(Backend backend, const Shape& shape, Index grain)
{
  const Index bytes = backend == Backend::Gpu ? kGpuTileBytes : kCpuTileBytes;
  return { shape.size, grain, bytes / shape.tupleBytes() };
}

void forEachTile(Backend backend, Index tiles, const Progress& progress, const Work& work)
{
  TileQueue queue(tiles);
  if (backend == Backend::Cpu && tiles <= 1)
  {
    drain(backend, queue, work);
    return;
  }
  const Index most = backend == Backend::Gpu ? std::min<Index>(tiles, kMostStagingThreads) : tiles;
  std::vector<std::future<void>> workers(std::min<Index>(threadCount(), most));
  for (std::future<void>& worker : workers)
  {
    worker = std::async(std::launch::async, [&] { drain(backend, queue, work); });
  }
  for (std::future<void>& worker : workers)
  {
    while (worker.wait_for(kProgressInterval) == std::future_status::timeout)
    {
      if (progress && !progress(queue.shareTaken()))
      {
        queue.stop();
        throw Aborted();
      }
    }
    worker.get();
  }
}

} // namespace vkern
