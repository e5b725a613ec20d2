// Runs an algorithm tile by tile on all cores, overlapping the GPU's uploads, kernels and
// downloads.
#pragma once

#include "core/Tiling.h"
#include "exec/Machine.h"
#include "exec/Stage.h"

namespace vkern
{

/// Receives the finished fraction of a job, on the calling thread. If it returns false, the job
/// throws Aborted.
using Progress = std::function<bool(double)>;

/// Returns the progress of `count` units of a job of `all`, of which `before` are done. Reports
/// their start.
Progress partOf(const Progress& whole, Index before, Index count, Index all);

/// Returns the size of a tile from host memory that suits `backend`.
Index tileBytesFor(Backend backend);

/// Returns tiles of the size that suits `backend`, with corners on multiples of `grain`.
Tiling tilesFor(Backend backend, const Shape& shape, Index grain);

/// Calls `work` once for each tile, from several threads, on Gpu or Cpu. The first exception stops
/// the rest, and is rethrown here. The GPU has as many tiles in flight as fit its workspace, if
/// each takes `deviceBytes`.
void forEachTile(Backend backend, Index tiles, const Progress& progress,
  const std::function<void(Index tile, Stage& stage)>& work, Index deviceBytes = 24 << 20);

/// Cuts the numbers from 0 to `count` into ranges of `grain`, and calls `work` with each range's
/// first number, its end and a stage, as forEachTile() does.
template <class Work>
void forEachRange(Backend backend, Index count, Index grain, const Progress& progress, Work work)
{
  forEachTile(backend, ceilDiv(count, grain), progress, [&](Index tile, Stage& stage)
    { work(tile * grain, std::min(count, (tile + 1) * grain), stage); });
}

/// Has one thread write to each huge page of an uninitialised array, if it is a large one on the
/// host. Threads that first touch a page together each clear a copy of it.
void touchPages(const Components& array);

} // namespace vkern
