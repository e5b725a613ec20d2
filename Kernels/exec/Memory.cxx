#include "exec/Memory.h"

#include "core/Error.h"
#include "exec/Gpu.h"
#include "exec/Machine.h"

#include <sys/mman.h>
#include <unistd.h>

#include <atomic>
#include <cstdlib>
#include <deque>
#include <mutex>
#include <new>

namespace vkern
{
namespace
{

constexpr Index kCacheLine = 64;
constexpr Index kMebibyte = 1 << 20;
constexpr Index kSmallestPooled = Index{ 64 } << 10;
constexpr Index kCoarsestStep = 8 * kMebibyte;

/// Keeps returned memory by size, in at least four steps per power of two.
class Pool
{
public:
  using Allocate = void* (*)(std::size_t);
  using Free = void (*)(void*) noexcept;

  /// What is idle also gives way so that the pool holds no more than `mostBytes` in all.
  Pool(Allocate allocate, Free free, Index mostIdleBytes, Index (*mostBytes)() = nullptr)
    : allocate_(allocate)
    , free_(free)
    , mostIdleBytes_(mostIdleBytes)
    , mostBytes_(mostBytes)
  {
  }

  Buffer borrow(Index bytes)
  {
    Index step = kSmallestPooled;
    while (8 * step < bytes)
    {
      step *= 2;
    }
    const Index size = roundUp(std::max<Index>(bytes, 1), std::min(step, kCoarsestStep));
    void* memory = takeIdle(size);
    return { memory ? memory : allocateWithinLimit(allocate_, size),
      [this, size](void* used) { giveBack(used, size); } };
  }

  /// Takes the memory from an allocator that has a cache of its own, within this pool's limit.
  Buffer borrowFrom(Allocate allocate, Free free, Index size)
  {
    return { allocateWithinLimit(allocate, size),
      [this, free, size](void* used) { free(used), heldBytes_ -= size; } };
  }

private:
  struct Idle
  {
    void* memory;
    Index size;
  };

  /// The bytes count before they exist, so that threads which ask at once make room for all.
  void* allocateWithinLimit(Allocate allocate, Index size)
  {
    heldBytes_ += size;
    try
    {
      trim();
      return allocate(size);
    }
    catch (...)
    {
      heldBytes_ -= size;
      throw;
    }
  }

  void* takeIdle(Index size)
  {
    const std::scoped_lock lock(mutex_);
    const auto found = std::find_if(
      idle_.rbegin(), idle_.rend(), [&](const Idle& idle) { return idle.size == size; });
    if (found == idle_.rend())
    {
      return nullptr;
    }
    void* memory = found->memory;
    idle_.erase(std::next(found).base());
    idleBytes_ -= size;
    return memory;
  }

  void giveBack(void* memory, Index size)
  {
    if (size > mostIdleBytes_)
    {
      free_(memory);
      heldBytes_ -= size;
      return;
    }
    {
      const std::scoped_lock lock(mutex_);
      idle_.push_back({ memory, size });
      idleBytes_ += size;
    }
    trim();
  }

  /// What has been idle longest makes room, or the sizes of an earlier job would fill the pool.
  void trim()
  {
    const Index most = mostBytes_ ? mostBytes_() : INT64_MAX;
    const std::scoped_lock lock(mutex_);
    for (; !idle_.empty() && (idleBytes_ > mostIdleBytes_ || heldBytes_ > most); idle_.pop_front())
    {
      free_(idle_.front().memory);
      idleBytes_ -= idle_.front().size;
      heldBytes_ -= idle_.front().size;
    }
  }

  Allocate allocate_;
  Free free_;
  Index mostIdleBytes_;
  Index (*mostBytes_)();
  std::atomic<Index> heldBytes_{ 0 }; // lent or idle
  std::mutex mutex_;
  std::deque<Idle> idle_;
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

} // namespace

// Device memory has two allocators under one budget, because its users differ in when they free.
// A tile's buffer is idle when it comes back, and any thread's stream reuses it without a CUDA
// call. A whole array's scratch comes back while its kernels are still queued, and only CUDA's
// stream-ordered pool can reuse that without waiting for them.
//
// The pools are never destroyed, because CUDA may shut down before static destructors run.
Buffer borrow(MemoryKind kind, Index bytes)
{
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
  return allocate(bytes); // the pool would hide overruns
#endif
  if (kind == MemoryKind::Host)
  {
    static auto* const host = new Pool(allocateHost, freeHost, 384 * kMebibyte);
    return host->borrow(bytes);
  }
  if constexpr (gpu::kBuilt)
  {
    static auto* const pinned = new Pool(gpu::allocatePinned, gpu::freePinned, 384 * kMebibyte);
    static auto* const device =
      new Pool(gpu::allocateDevice, gpu::freeDevice, 2048 * kMebibyte, deviceBudget);
    if (kind == MemoryKind::StreamOrdered)
    {
      return device->borrowFrom(
        gpu::allocateStreamOrdered, gpu::freeStreamOrdered, std::max<Index>(bytes, 1));
    }
    return (kind == MemoryKind::Pinned ? pinned : device)->borrow(bytes);
  }
  throw DeviceError(gpu::whyUnavailable());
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

void releasePages(void* first, Index bytes)
{
  const auto page = static_cast<std::size_t>(getpagesize());
  auto space = static_cast<std::size_t>(bytes);
  if (std::align(page, page, first, space))
  {
    madvise(first, space / page * page, MADV_NOHUGEPAGE); // or the kernel would fill them again
    madvise(first, space / page * page, MADV_DONTNEED);
  }
}

} // namespace vkern
