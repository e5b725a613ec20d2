#pragma once

#include "runtime/DeviceSource.h"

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

  /// Slabs are expanded on `backend`. If the GPU that has the values fails, they read as NaN, with
  /// an error message.
  void setSource(std::shared_ptr<const Source> source, Backend backend);

  /// The source, as long as it is sure to equal the values: until writable() is called. One that
  /// its owner refills stays the truth until the values are really written to.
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

  /// Has the values of a source that its owner refills expanded again. Not while others use them.
  void refresh();

  /// Stored and expanded together.
  Index bytesInUse() const;

  /// Cuts a shape into boxes that are each one run of its values.
  static Tiling slabsOf(const Shape& shape);

private:
  const void* readableInSlab(Index index) const;
  void* makeWritable();
  bool isUntouchedCopy() const;
  void expand(Index firstSlab, Index endSlab) const;

  std::shared_ptr<const Source> source_;
  Backend backend_ = Backend::Cpu;
  const DeviceSource* refilled_ = nullptr;
  std::uint64_t fingerprint_ = 0; // of its values, when they were handed out
  Index valuesPerSlab_ = 1;

  mutable std::mutex mutex_;
  mutable Buffer memory_;
  mutable Index expandedBytes_ = 0;
  mutable std::vector<std::atomic<bool>> isExpanded_;
  mutable std::atomic<bool> isWhole_{ true };
  std::atomic<bool> isWritable_{ true };
};

} // namespace vkern
