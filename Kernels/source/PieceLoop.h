// Works through the pieces of a composite. Pieces that are too small to keep all cores busy run
// side by side, each on one thread, so their work must touch no VTK object and no other rank.
#pragma once

#include "source/Source.h"

namespace vkern
{

/// Returns the cost of reading each source in full.
std::vector<Workload> workloadsOf(const Sources& pieces);

/// Calls `work` for each piece with Gpu or Cpu, as runOn() does.
void runOnPieces(Backend requested, const std::vector<Workload>& pieces, const Progress& progress,
  const std::function<void(std::size_t piece, Backend, const Progress&)>& work);

/// Calls `work` for each piece, where there is no choice of back end.
void forEachPiece(
  const std::vector<Workload>& pieces, const std::function<void(std::size_t piece)>& work);

} // namespace vkern
