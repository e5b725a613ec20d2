#pragma once

#include "measure/ValueRanges.h"
#include "source/DeviceSource.h"

#include <atomic>
#include <chrono>
#include <mutex>

namespace vkern
{

/// The interleaved values of a source, expanded slab by slab as they are read. A slab that nobody
/// reads takes no memory. Any number of threads may read and write at once.
///
/// The callers are stock code that cannot catch anything. If memory runs out or the GPU that has
/// the values fails, a method therefore reports a VTK error and returns null.
class LazyValues
{
public:
  /// Starts empty and plain.
  LazyValues() = default;

  /// The slabs of `source` will be expanded on `backend`.
  void setSource(std::shared_ptr<const Source> source, Backend backend);

  /// Returns the source as long as it is sure to equal the values, which is until writable() is
  /// called. A source that its owner refills stays valid until the values are really written to.
  std::shared_ptr<const Source> source() const;

  /// Returns the source also after writable(), as long as the memory is still that into which the
  /// source was expanded.
  const std::shared_ptr<const Source>& formerSource() const { return source_; }

  /// Returns the address of one value. The rest of its tuple may be read too.
  template <class T>
  const T* readable(Index index) const noexcept
  {
    if (isWhole_.load(std::memory_order_acquire))
    {
      return static_cast<const T*>(memory_.get()) + index;
    }
    const Index slab = index / valuesPerSlab_;
    const void* first = slabs_[slab].load(std::memory_order_acquire);
    first = first ? first : expandSlab(slab);
    return first ? static_cast<const T*>(first) + index % valuesPerSlab_ : nullptr;
  }

  /// Returns all values. From here on they replace the source, as the caller may write into them.
  void* writable() noexcept
  {
    return isWritable_.load(std::memory_order_acquire) ? memory_.get() : makeWritable();
  }

  /// Takes the addresses that writable() will need, and returns whether there was room for them.
  bool reserve() const noexcept;

  /// Turns into plain memory of `bytes`, which starts with `keptBytes` of the values. No other
  /// thread may be using them. Throws std::bad_alloc, and then changes nothing.
  void reallocate(Index bytes, Index keptBytes);

  /// Has the values of a source that its owner refills expanded again. No other thread may be using
  /// them.
  void refresh();

  /// Returns the stored and the expanded bytes together.
  Index bytesInUse() const;

  /// Runs `work`, and returns whether it succeeded. An exception becomes a VTK error.
  bool attempt(const std::function<void()>& work) const noexcept;

  /// Counts the failures of all arrays so far, also those that were not reported again.
  static Index failureCount();

  /// Cuts a shape into boxes that are each one run of its values.
  static Tiling slabsOf(const Shape& shape);

private:
  const void* expandSlab(Index slab) const noexcept;
  void* makeWritable() noexcept;
  bool isUntouchedCopy() const;
  void allocateWhole() const;
  void expandInWhole(Index firstSlab, Index endSlab) const;
  void expand(const Box& box, const Components& destination) const;

  std::shared_ptr<const Source> source_;
  Backend backend_ = Backend::Cpu;
  const DeviceSource* refilled_ = nullptr;
  std::uint64_t fingerprint_ = 0; // of its values, when they were handed out
  Index valuesPerSlab_ = 1;

  mutable std::mutex mutex_;
  mutable Buffer memory_;                               // for all values
  mutable std::vector<Buffer> loneSlabs_;               // expanded before `memory_` was taken
  mutable std::vector<std::atomic<const void*>> slabs_; // null until they are expanded
  mutable Index expandedBytes_ = 0;
  mutable std::atomic<bool> isWhole_{ true };
  mutable std::chrono::steady_clock::time_point nextAttempt_;
  std::atomic<bool> isWritable_{ true };
};

/// What an on-demand array shares with its plain view, which may outlive it.
struct OnDemandValues
{
  LazyValues lazy;

  /// Holds the ranges of the source.
  ValueRanges measured;
};

} // namespace vkern
