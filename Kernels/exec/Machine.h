// This process's share of the cores and the GPU memory of its machine.
#pragma once

#include "core/Box.h"

namespace vkern
{

class Ranks;

/// The ranks on this machine. Aligned, so that Clang needs no library for an atomic one.
struct alignas(8) Neighbours
{
  int own = 0;
  int count = 1;
};

/// Has the ranks share out their machines' cores and GPUs. Only the first call is a step of theirs.
void shareMachines(const Ranks& ranks);

Neighbours neighboursOnMachine();

/// This rank's share of the cores that it may run on, or VOLUMEKERNELS_THREADS where that is set.
int threadCount();

/// While it lives, threadCount() is one on this thread, as the other cores have work of their own.
class OneThread
{
public:
  OneThread();
  ~OneThread();
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
};

/// The most GPU memory to take: VOLUMEKERNELS_GPU_MEMORY mebibytes, or else a quarter of this
/// rank's share of what was free at the start. It starts the GPU.
Index deviceBudget();

/// The part of the budget for the tiles in flight. The rest is for whole arrays.
Index deviceWorkspace();

} // namespace vkern
