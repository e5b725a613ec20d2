#include "Arrays/SlabCache.h"

#include "exec/HostCache.h"
#include "source/DeviceSource.h"

#include <sys/mman.h>

#include <atomic>
#include <cstring>

namespace vkern
{
namespace
{

// A slab is large enough to keep all cores busy, and small enough for one value to come at once.
constexpr Index kSlabBytes = Index{ 4 } << 20;
constexpr Index kSmallestSlabBytes = Index{ 256 } << 10;

// A filter may read neighbouring slabs of several arrays in turn.
constexpr Index kFewestSlabsInCache = 8;

constexpr Index kPageBytes = 4096;
constexpr int kLogOfSets = 7;

/// A page may lie in either place of its set, so that two which are read in turn both stay.
struct PageSet
{
  struct Page
  {
    std::uint64_t serial = 0;
    Index number = 0;
    Buffer bytes;
  };

  Page newer;
  Page older;
};
using PageSets = std::array<PageSet, 1 << kLogOfSets>;

// Reading the plain pointer spares each value the check for the owner's first use.
thread_local PageSets* ownSets = nullptr;
thread_local std::unique_ptr<PageSets> ownerOfSets;

std::atomic<std::uint64_t> lastSerial{ 0 };

PageSet& setOf(PageSets& sets, std::uint64_t serial, Index page)
{
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  return sets[(page + (serial << 40)) * kGoldenRatio >> (64 - kLogOfSets)];
}

/// A slab that is dropped must give its memory back, but the heap would keep it and fragment.
Buffer allocateSlab(Index bytes)
{
  if (bytes < kSmallestSlabBytes / 2)
  {
    return allocate(bytes);
  }
  void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED)
  {
    throw std::bad_alloc();
  }
  madvise(memory, bytes, MADV_HUGEPAGE);
  return { memory, [bytes](void* mapped) { munmap(mapped, bytes); } };
}

} // namespace

SlabCache::SlabCache(std::shared_ptr<const Source> source, Backend backend)
  : source_(std::move(source))
  , backend_(backend)
  , grid_{ source_->shape().size, slabsOf(source_->shape())[0].size }
  , serial_(++lastSerial)
  , slabs_(hostCache())
{
}

Tiling SlabCache::slabsOf(const Shape& shape)
{
  const Index most = std::max(hostCache().budget() / kFewestSlabsInCache, kSmallestSlabBytes);
  const Index tuples = std::min(kSlabBytes, most) / shape.tupleBytes();
  const Tiling thick = Tiling::inMemoryOrder(shape.size, Source::kGrain, tuples);
  return product(thick[0].size) <= most / shape.tupleBytes()
    ? thick
    : Tiling::inMemoryOrder(shape.size, 1, most / shape.tupleBytes());
}

const void* SlabCache::find(Index byte) const noexcept
{
  PageSets* sets = ownSets;
  if (!sets)
  {
    return nullptr;
  }
  const Index number = byte / kPageBytes;
  const PageSet& set = setOf(*sets, serial_, number);
  const auto holds = [&](const PageSet::Page& page)
  { return page.number == number && page.serial == serial_; };
  const PageSet::Page* page = holds(set.newer) ? &set.newer
    : holds(set.older)                         ? &set.older
                                               : nullptr;
  return page ? static_cast<const char*>(page->bytes.get()) + byte % kPageBytes : nullptr;
}

void SlabCache::fetch(Index byte) const
{
  if (!ownSets)
  {
    ownerOfSets = std::make_unique<PageSets>();
    ownSets = ownerOfSets.get();
  }
  const Shape& shape = source_->shape();
  const Index number = byte / kPageBytes;
  PageSet& set = setOf(*ownSets, serial_, number);
  PageSet::Page& page = set.older;
  page.serial = 0;
  page.bytes = page.bytes ? std::move(page.bytes) : allocate(kPageBytes);

  // A page may reach into the next slab, or beyond the array.
  const Index first = number * kPageBytes;
  const Index tupleBytes = shape.tupleBytes();
  for (Index next = first; next < first + kPageBytes && next / tupleBytes < product(shape.size);)
  {
    const Index slab =
      grid_.touching({ unflatten(next / tupleBytes, shape.size), { 1, 1, 1 } }).front();
    const Box box = grid_[slab].intersection({ {}, shape.size });
    const Index start = flatten(box.origin, shape.size) * tupleBytes;
    const Index end = std::min(start + product(box.size) * tupleBytes, first + kPageBytes);
    std::memcpy(static_cast<char*>(page.bytes.get()) + (next - first),
      static_cast<const char*>(slabOf(slab, box).get()) + (next - start), end - next);
    next = end;
  }
  page.serial = serial_;
  page.number = number;
  std::swap(set.older, set.newer);
}

std::shared_ptr<const void> SlabCache::slabOf(Index number, const Box& box) const
{
  std::shared_ptr<const void> slab = slabs_.find<void>(number);
  if (slab)
  {
    return slab;
  }

  // One slab keeps all cores busy, and the threads that wait may want the same one.
  const std::scoped_lock lock(expanding_);
  slab = slabs_.find<void>(number);
  if (!slab)
  {
    const Shape shape = source_->shape().withSize(box.size);
    Buffer memory = allocateSlab(shape.bytes());
    waitFor(*source_);
    source_->expand(box, interleaved(memory.get(), shape), backend_);
    slab = std::move(memory);
    slabs_.keep(number, slab, shape.bytes());
  }
  return slab;
}

} // namespace vkern
