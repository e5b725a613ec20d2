// Declares the kernels of ReductionCpu.cxx and ReductionGpu.cu.
#pragma once

#include "exec/Dispatch.h"
#include "exec/Stage.h"
#include "reduce/Operand.h"
#include "reduce/Summary.h"

namespace vkern::reduce
{

/// Places within a tile are counted in 32 bits.
inline constexpr Index kMaxTileValues = Index{ 1 } << 30;

struct ReductionJob
{
  Operand operand;
  Weights weights[3];
  Bounds range;
  double scale = 1; // of the values before their distances are squared
};

/// Summarizes one component of a tile. The places in `summary` count within the tile.
template <Target>
void summarizeOn(const ReductionJob& job, Summary* summary, Stage& stage);

} // namespace vkern::reduce
