#pragma once

#include "runtime/Gpu.h"
#include "runtime/Memory.h"
#include "runtime/View.h"

#include <cstring>

namespace vkern::testing
{

/// A copy of host memory in either space, of exactly its size, so that sanitizers see overruns.
class Mirror
{
public:
  Mirror(Space space, void* host, Index bytes)
    : space_(space)
    , host_(host)
    , bytes_(bytes)
  {
    if constexpr (gpu::kBuilt)
    {
      if (space == Space::Device)
      {
        memory_ = Buffer(gpu::allocateDevice(bytes), gpu::freeDevice);
      }
    }
    if (!memory_)
    {
      memory_ = allocate(bytes);
    }
    transfer(memory_.get(), host_);
  }

  template <class T>
  T* as() const
  {
    return static_cast<T*>(memory_.get());
  }

  /// The counterpart of a view of the host memory.
  View of(View view) const
  {
    view.data = as<char>() + (static_cast<char*>(view.data) - static_cast<char*>(host_));
    view.space = space_;
    return view;
  }

  /// Waits for the default stream, and copies the mirror back.
  void fetch() const { fetchTo(host_); }
  void fetchTo(void* host) const { transfer(host, memory_.get()); }

private:
  void transfer(void* to, const void* from) const
  {
    if (space_ == Space::Host)
    {
      std::memcpy(to, from, bytes_);
    }
    else if constexpr (gpu::kBuilt)
    {
      gpu::copy(to, from, bytes_, nullptr);
      gpu::synchronize(nullptr);
    }
  }

  Space space_;
  void* host_;
  Index bytes_;
  Buffer memory_;
};

} // namespace vkern::testing
