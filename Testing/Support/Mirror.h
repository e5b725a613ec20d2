// Provides host or device memory for tests that call kernels directly.
#pragma once

#include "core/View.h"
#include "exec/Gpu.h"
#include "exec/Memory.h"

#include <cstring>

namespace vkern::testing
{

/// Waits for the default stream, and copies between the host and `space`.
inline void transfer(Space space, void* to, const void* from, Index bytes)
{
  if (space == Space::Host)
  {
    std::memcpy(to, from, bytes);
  }
  else if constexpr (gpu::kBuilt)
  {
    gpu::copy(to, from, bytes, nullptr);
    gpu::synchronize(nullptr);
  }
}

/// Allocates exactly `bytes` bytes, so that sanitizers see overruns. The first MiB is filled with a
/// junk pattern.
inline Buffer allocateIn(Space space, Index bytes)
{
  Buffer memory;
  if constexpr (gpu::kBuilt)
  {
    memory =
      space == Space::Device ? Buffer(gpu::allocateDevice(bytes), gpu::freeDevice) : Buffer();
  }
  memory = space == Space::Host ? allocate(bytes) : std::move(memory);
  if (bytes > 0)
  {
    const std::vector<char> rubbish(std::min<Index>(bytes, 1 << 20), 0x5b);
    transfer(space, memory.get(), rubbish.data(), static_cast<Index>(rubbish.size()));
  }
  return memory;
}

/// Holds a copy of host memory in either space.
class Mirror
{
public:
  Mirror(Space space, void* host, Index bytes)
    : space_(space)
    , host_(host)
    , bytes_(bytes)
    , memory_(allocateIn(space, bytes))
  {
    transfer(space, memory_.get(), host, bytes);
  }

  /// Takes a view of the host memory, and returns the matching view of the copy.
  View of(View view) const
  {
    view.data = static_cast<char*>(memory_.get()) +
      (static_cast<char*>(view.data) - static_cast<char*>(host_));
    view.space = space_;
    return view;
  }

  void fetchTo(void* host) const { transfer(space_, host, memory_.get(), bytes_); }

private:
  Space space_;
  void* host_;
  Index bytes_;
  Buffer memory_;
};

} // namespace vkern::testing
