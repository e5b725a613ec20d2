#include "exec/TileLoop.h"

#include "core/Error.h"
#include "exec/Threads.h"

#include <algorithm>
#include <atomic>
#include <chrono>

namespace vkern
{
namespace
{

// A CPU tile and its decoded copy stay in a core's L2 cache.
constexpr Index kCpuTileBytes = Index{ 256 } << 10;
// On an H100, these reach 18 GB/s into fresh memory, and tiles of 4 MiB 16.
constexpr Index kGpuTileBytes = Index{ 1 } << 20;
constexpr Index kMaxStagingThreads = 16;
constexpr Index kPageBytes = 4096;
constexpr std::chrono::milliseconds kProgressInterval{ 50 };

/// Hands out runs of tiles that get shorter towards the end. Long runs keep the threads on separate
/// pages of the result: threads that first touch one huge page together each clear a copy of it.
class TileQueue
{
public:
  TileQueue(Index count, Index workers)
    : count_(count)
    , workers_(workers)
  {
  }

  /// Calls `visit` with tiles until they run out, or someone stops the queue.
  template <class Visit>
  void drain(Visit visit)
  {
    while (!isStopped_)
    {
      const Index length = std::max<Index>((count_ - next_) / (2 * workers_), 1);
      const Index first = next_.fetch_add(length);
      if (first >= count_)
      {
        return;
      }
      for (Index tile = first; tile < std::min(first + length, count_) && !isStopped_;
        ++tile, ++done_)
      {
        visit(tile);
      }
    }
  }

  void stop() { isStopped_ = true; }
  double shareDone() const { return static_cast<double>(done_) / static_cast<double>(count_); }

private:
  Index count_;
  Index workers_;
  std::atomic<Index> next_{ 0 };
  std::atomic<Index> done_{ 0 };
  std::atomic<bool> isStopped_{ false };
};

using Work = std::function<void(Index, Stage&)>;

void drainOnCpu(TileQueue& queue, const Work& work)
{
  Stage stage(Backend::Cpu);
  queue.drain(
    [&](Index tile)
    {
      work(tile, stage);
      stage.finish();
    });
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
  queue.drain(
    [&](Index tile)
    {
      work(tile, *filling);
      filling->submit();
      inFlight->finish();
      std::swap(filling, inFlight);
    });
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

bool canRunHere(Backend backend)
{
  if constexpr (gpu::kBuilt)
  {
    return backend == Backend::Cpu || gpu::isThreadBound();
  }
  return true;
}

} // namespace

Progress partOf(const Progress& whole, Index before, Index count, Index all)
{
  if (!whole || all == 0)
  {
    return {};
  }
  Progress part = [=](double share)
  {
    return whole((static_cast<double>(before) + share * static_cast<double>(count)) /
      static_cast<double>(all));
  };
  if (!part(0))
  {
    throw Aborted();
  }
  return part;
}

Index tileBytesFor(Backend backend)
{
  return backend == Backend::Gpu ? kGpuTileBytes : kCpuTileBytes;
}

Tiling tilesFor(Backend backend, const Shape& shape, Index grain)
{
  return { shape.size, grain, tileBytesFor(backend) / shape.tupleBytes() };
}

void forEachTile(
  Backend backend, Index tiles, const Progress& progress, const Work& work, Index deviceBytes)
{
  const Index most = backend == Backend::Gpu
    ? std::min({ tiles, kMaxStagingThreads, deviceWorkspace() / (2 * deviceBytes) })
    : tiles;
  const Index threads = most > 1 ? std::min<Index>(most, threadCount()) : 1;
  TileQueue queue(tiles, threads);
  if (threads == 1 && (tiles <= 1 || !progress) && canRunHere(backend))
  {
    drain(backend, queue, work);
    return;
  }
  std::vector<std::future<void>> workers;
  workers.reserve(threads);
  try
  {
    try
    {
      while (static_cast<Index>(workers.size()) < threads)
      {
        workers.push_back(launch([&] { drain(backend, queue, work); }));
      }
    }
    catch (const std::system_error&) // A memory limit can leave no room for another stack.
    {
      canRunHere(backend) ? drain(backend, queue, work) : throw;
    }
    for (std::future<void>& worker : workers)
    {
      while (worker.wait_for(kProgressInterval) == std::future_status::timeout)
      {
        if (progress && !progress(queue.shareDone()))
        {
          throw Aborted();
        }
      }
      worker.get();
    }
  }
  catch (...)
  {
    queue.stop();
    for (const std::future<void>& worker : workers)
    {
      if (worker.valid())
      {
        worker.wait();
      }
    }
    throw;
  }
}

void touchPages(const Components& array)
{
  const Index bytes = shapeOf(array).bytes();
  if (array.front().space == Space::Host && bytes >= 8 * kHugePageBytes && isInterleaved(array) &&
    isGapless(asOneComponent(array)))
  {
    forEachRange(Backend::Cpu, bytes, kHugePageBytes, {},
      [&](Index first, Index end, Stage& /*stage*/)
      {
        for (Index byte = first; byte < end; byte += kPageBytes)
        {
          static_cast<volatile char*>(array.front().data)[byte] = 0;
        }
      });
  }
}

} // namespace vkern
