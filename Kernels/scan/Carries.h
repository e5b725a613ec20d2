// How a scan goes on from one rank's share into the next.
#pragma once

#include "reduce/CrossRankLines.h"

namespace vkern::reduce
{

/// Makes a stage's kernels resume the lines from the states in `lines.result`, which are words on
/// the host as a CrossRankLines has them. The lines are arranged, and have their `states`.
void takeOver(const Lines& lines, Stage& stage);

/// The reverse, after the kernels that are queued.
void handOver(const Lines& lines, Stage& stage);

/// Gives each of `carries` the states that its lines have before it. `totals` has those of each
/// share on its own or, if they `areRunning`, of the lines up to its end.
void findCarries(CrossRankLines& crossRank, const Lines& kind, bool isReversed, bool areRunning,
  const std::vector<Place>& totals, const std::vector<Place>& carries);

} // namespace vkern::reduce
