// What ReductionCpu.cxx and ReductionGpu.cu give to Reduction.cxx.
#pragma once

#include "reduce/Operand.h"
#include "reduce/Summary.h"
#include "runtime/Stage.h"
#include "runtime/Target.h"

namespace vkern::reduce
{

/// Places within a tile are counted in 32 bits.
inline constexpr Index kMostTileValues = Index{ 1 } << 30;

struct ReductionJob
{
  Operand operand;
  Weights weights[3];
  Bounds range;
  double scale = 1; // of the values before their distances are squared
};

/// The places in `summary` are those in the tile.
template <Target>
void summarizeOn(const ReductionJob& job, Summary* summary, Stage& stage);

} // namespace vkern::reduce
