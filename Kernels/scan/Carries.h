// Carries a scan from one rank's share into the next.
#pragma once

#include "reduce/CrossRankLines.h"

namespace vkern::reduce
{

/// Makes a stage's kernels resume the lines from the states in `lines.result`, which are words on
/// the host in the layout of CrossRankLines. The lines must be arranged, and have their `states`.
void takeOver(const Lines& lines, Stage& stage);

/// Writes the lines' states to `lines.result` in that layout, after the kernels that are queued.
void handOver(const Lines& lines, Stage& stage);

/// Gives each of `carries` the states that its lines have before its share. `totals` has the states
/// of each share on its own or, if `areRunning` is set, of the lines up to the share's end.
/// Collective.
void findCarries(CrossRankLines& crossRank, const Lines& kind, bool isReversed, bool areRunning,
  const std::vector<RankBox>& totals, const std::vector<RankBox>& carries);

} // namespace vkern::reduce
