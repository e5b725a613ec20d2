// Determines this process's share of the cores and the GPU memory of its machine.
#pragma once

#include "core/Box.h"

namespace vkern
{

class Ranks;

/// Describes the ranks on this machine. It is aligned, so that Clang needs no library to make it
/// atomic.
struct alignas(8) Neighbours
{
  int own = 0;
  int count = 1;
};

/// Divides each machine's cores and GPUs among its ranks. The first call is collective, and later
/// calls do nothing.
void shareMachines(const Ranks& ranks);

Neighbours neighboursOnMachine();

/// Returns this rank's share of the cores that it may run on, or VOLUMEKERNELS_THREADS where that
/// is set.
int threadCount();

/// While a OneThread lives, threadCount() is one on this thread, as the other cores have work of
/// their own.
class OneThread
{
public:
  OneThread();
  ~OneThread();
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
};

/// Returns the most GPU memory to take: VOLUMEKERNELS_GPU_MEMORY mebibytes, or else a quarter of
/// this rank's share of what was free at the start. It starts the GPU.
Index deviceBudget();

/// Returns the bytes that the tiles in flight may plan with. They take up to half as much again,
/// because the pool rounds sizes up and the plans leave out small buffers.
Index deviceWorkspace();

/// Returns the part of the budget that the tiles leave for whole arrays.
Index deviceRoomForArrays();

} // namespace vkern
