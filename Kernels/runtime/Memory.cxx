#include "runtime/Memory.h"

#include "runtime/Error.h"
#include "runtime/Gpu.h"

#include <sys/mman.h>

#include <cstdlib>
#include <map>
#include <mutex>
#include <new>
#include <vector>

namespace vkern
{
namespace
{

constexpr Index kCacheLine = 64;
constexpr Index kHugePageBytes = Index{ 2 } << 20;
constexpr Index kSmallestPooled = Index{ 64 } << 10;

/// Keeps returned memory by size, in powers of two.
class Pool
{
public:
  using Allocate = void* (*)(std::size_t);
  using Free = void (*)(void*) noexcept;

  Pool(Allocate allocate, Free free)
    : allocate_(allocate)
    , free_(free)
  {
  }

  Buffer borrow(Index bytes)
  {
    Index size = kSmallestPooled;
    while (size < bytes && size < kPoolBytes)
    {
      size *= 2;
    }
    size = std::max(size, bytes);
    void* memory = takeIdle(size);
    return { memory ? memory : allocate_(size),
      [this, size](void* used) { giveBack(used, size); } };
  }

private:
  void* takeIdle(Index size)
  {
    const std::scoped_lock lock(mutex_);
    std::vector<void*>& idle = idle_[size];
    if (idle.empty())
    {
      return nullptr;
    }
    void* memory = idle.back();
    idle.pop_back();
    idleBytes_ -= size;
    return memory;
  }

  void giveBack(void* memory, Index size)
  {
    const std::scoped_lock lock(mutex_);
    if (idleBytes_ + size > kPoolBytes)
    {
      free_(memory);
      return;
    }
    idle_[size].push_back(memory);
    idleBytes_ += size;
  }

  Allocate allocate_;
  Free free_;
  std::mutex mutex_;
  std::map<Index, std::vector<void*>> idle_;
  Index idleBytes_ = 0;
};

void* allocateHost(std::size_t bytes)
{
  return allocate(static_cast<Index>(bytes)).release();
}

void freeHost(void* memory) noexcept
{
  std::free(memory);
}

// The pools are never destroyed, because CUDA may shut down before static destructors run.
Pool& poolOf(MemoryKind kind)
{
  if (kind == MemoryKind::Host)
  {
    static auto* const host = new Pool(allocateHost, freeHost);
    return *host;
  }
  if constexpr (gpu::kBuilt)
  {
    static auto* const pinned = new Pool(gpu::allocatePinned, gpu::freePinned);
    static auto* const device = new Pool(gpu::allocateDevice, gpu::freeDevice);
    return kind == MemoryKind::Pinned ? *pinned : *device;
  }
  throw DeviceError(gpu::whyUnavailable());
}

} // namespace

Buffer borrow(MemoryKind kind, Index bytes)
{
  return poolOf(kind).borrow(bytes);
}

Buffer allocate(Index bytes)
{
  const bool isLarge = bytes >= 2 * kHugePageBytes;
  void* memory = nullptr;
  if (posix_memalign(&memory, isLarge ? kHugePageBytes : kCacheLine, std::max<Index>(bytes, 1)) !=
    0)
  {
    throw std::bad_alloc();
  }
  if (isLarge)
  {
    madvise(memory, bytes, MADV_HUGEPAGE);
  }
  return { memory, freeHost };
}

} // namespace vkern
