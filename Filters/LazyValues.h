#pragma once

#include "runtime/Source.h"

#include <atomic>
#include <mutex>

namespace vkern
{

/// The interleaved values of a source, expanded slab by slab as they are read. A slab that nobody
/// reads takes no memory. Any number of threads may read and write at once.
class LazyValues
{
public:
  /// Empty and plain.
  LazyValues() = default;

  /// Slabs are expanded on `backend`.
  void setSource(std::shared_ptr<const Source> source, Backend backend);

  /// The source, as long as it is sure to equal the values: until writable() is called.
  std::shared_ptr<const Source> source() const;

  /// The source also after that, as long as the memory is that into which it was expanded.
  const std::shared_ptr<const Source>& formerSource() const { return source_; }

  /// The start of the values, of which the tuple that holds value `index` may be read.
  const void* readable(Index index) const
  {
    return isWhole_.load(std::memory_order_acquire) ? memory_.get() : readableInSlab(index);
  }

  /// All values. From here on they are the truth, because the caller may write into them.
  void* writable()
  {
    return isWritable_.load(std::memory_order_acquire) ? memory_.get() : makeWritable();
  }

  /// Turns into plain memory of `bytes`, which starts with `keptBytes` of the values. Not while
  /// other threads use them.
  void reallocate(Index bytes, Index keptBytes);

  /// Stored and expanded together.
  Index bytesInUse() const;

  /// Cuts a shape into boxes that are each one run of its values.
  static Tiling slabsOf(const Shape& shape);

private:
  const void* readableInSlab(Index index) const;
  void* makeWritable();
  void expand(Index firstSlab, Index endSlab) const;

  std::shared_ptr<const Source> source_;
  Backend backend_ = Backend::Cpu;
  Index valuesPerSlab_ = 1;

  mutable std::mutex mutex_;
  mutable Buffer memory_;
  mutable Index expandedBytes_ = 0;
  mutable std::vector<std::atomic<bool>> isExpanded_;
  mutable std::atomic<bool> isWhole_{ true };
  std::atomic<bool> isWritable_{ true };
};

} // namespace vkern
