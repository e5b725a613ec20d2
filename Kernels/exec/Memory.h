// Allocates the memory of all kernels, on the host and the device.
#pragma once

#include "core/Box.h"

#include <functional>
#include <memory>

namespace vkern
{

enum class MemoryKind : std::uint8_t
{
  Host,
  Pinned,
  Device,
  StreamOrdered // on the device, for work on gpu::threadStream()
};

inline constexpr Index kHugePageBytes = 2 << 20;

using Buffer = std::unique_ptr<void, std::function<void(void*)>>;

/// Returns uninitialised memory, aligned to 64 bytes or more, for short-lived use. The memory goes
/// back to a pool that keeps a bounded amount. No queued GPU work may still use it by then, unless
/// it is StreamOrdered and the work is on the calling thread's stream. Both kinds of device memory
/// count against deviceBudget().
Buffer borrow(MemoryKind kind, Index bytes);

/// Returns uninitialised host memory for results. A page costs nothing until it is written to, and
/// large buffers lie on huge pages, where that is several times cheaper. Once released, the memory
/// must be given to free().
Buffer allocate(Index bytes);

/// Gives back the whole pages in a part of an allocate()d buffer that will stay unused.
void releasePages(void* first, Index bytes);

} // namespace vkern
