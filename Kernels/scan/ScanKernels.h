// What ScanCpu.cxx and ScanGpu.cu give to Scanner.cxx and Carries.cxx.
#pragma once

#include "exec/Dispatch.h"
#include "exec/Stage.h"
#include "reduce/Lines.h"

namespace vkern::reduce
{

/// The result may be the operand's own memory.
template <Target>
void scanOn(const Lines& lines, Stage& stage);

/// Turns each chunk's states into those that the lines have before it. It reads no values.
template <Target>
void scanChunksOn(const Lines& lines, const Chunks& chunks, Stage& stage);

/// The states of this many lines lie together, word by word.
template <Target>
int linesPerStateOn();

/// Makes the result missing wherever the operand is.
template <Target>
void restoreGapsOn(const Lines& lines, Stage& stage);

} // namespace vkern::reduce
