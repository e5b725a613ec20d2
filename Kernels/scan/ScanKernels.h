// Declares the kernels of ScanCpu.cxx and ScanGpu.cu.
#pragma once

#include "exec/Dispatch.h"
#include "exec/Stage.h"
#include "reduce/Lines.h"

namespace vkern::reduce
{

/// Scans the lines of a tile. The result may be the operand's own memory.
template <Target>
void scanOn(const Lines& lines, Stage& stage);

/// Turns each chunk's states into the states that the lines have before that chunk. It reads no
/// values.
template <Target>
void scanChunksOn(const Lines& lines, const Chunks& chunks, Stage& stage);

/// Returns how many lines have their states interleaved, word by word.
template <Target>
int linesPerStateOn();

/// Makes the result missing wherever the operand is.
template <Target>
void restoreGapsOn(const Lines& lines, Stage& stage);

} // namespace vkern::reduce
