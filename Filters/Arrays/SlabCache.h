#pragma once

#include "core/ChunkGrid.h"
#include "exec/Cache.h"
#include "source/Source.h"

namespace vkern
{

/// Gives any number of threads single values of a source, from slabs that it expands into the
/// host's cache. Each thread reads from its own copies of some pages of the slabs. A slab can
/// therefore be dropped at any time, and most reads take no lock.
class SlabCache
{
public:
  SlabCache(std::shared_ptr<const Source> source, Backend backend);

  /// Cuts a shape into boxes that are each one run of its values.
  static Tiling slabsOf(const Shape& shape);

  /// Returns the address of the value that starts at `byte` of the interleaved values, or null
  /// unless this thread has its page. The address is valid until the thread next calls fetch().
  const void* find(Index byte) const noexcept;

  /// Copies the page with that value for this thread. Throws what the source throws.
  void fetch(Index byte) const;

  void dropSlabs() { slabs_.clear(); }
  Index bytesInUse() const { return slabs_.cost(); }

private:
  std::shared_ptr<const void> slabOf(Index number, const Box& box) const;

  std::shared_ptr<const Source> source_;
  Backend backend_;
  ChunkGrid grid_;
  std::uint64_t serial_; // tells this object's pages from those of any other

  mutable std::mutex expanding_;
  mutable Cache::Items slabs_;
};

} // namespace vkern
