#pragma once

#include "Arrays/SlabCache.h"
#include "measure/ValueRanges.h"
#include "source/DeviceSource.h"

#include <atomic>
#include <chrono>
#include <mutex>

namespace vkern
{

/// The interleaved values of a source. Single values come from slabs in the host's cache, and a
/// pointer or a write expands them all for good. Any number of threads may read and write at once.
///
/// The callers are stock code that cannot catch anything. If memory runs out, or the GPU or the
/// file that has the values fails, a method therefore reports a VTK error and returns null.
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

  /// Returns the address of one value, which is valid until this thread reads another.
  template <class T>
  const T* readable(Index index) const noexcept
  {
    if (isWritable_.load(std::memory_order_acquire))
    {
      return static_cast<const T*>(memory_.get()) + index;
    }
    const void* value = slabs_->find(index * Index{ sizeof(T) });
    return static_cast<const T*>(value ? value : fetch(index * Index{ sizeof(T) }));
  }

  /// Returns all values. From here on they replace the source, as the caller may write into them.
  void* writable() noexcept
  {
    return isWritable_.load(std::memory_order_acquire) ? memory_.get() : makeWritable();
  }

  /// Takes the addresses that writable() will need, and returns whether there was room for them.
  bool reserve() const noexcept;

  /// Returns writable(). The code for which reserve() is called does not check that pointer, and on
  /// a failure gets memory with NaN or zeros, so that it runs to its end and then counts as failed.
  void* pointer() noexcept;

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

  /// Returns the error that any array has reported last.
  static std::string latestProblem();

  /// After a failure, an array rests for a second, so that a filter does not try and complain again
  /// for each value. This ends those pauses, for the next filter to get its values or its own
  /// error.
  static void endPauses();

private:
  const void* fetch(Index byte) const noexcept;
  void* makeWritable() noexcept;
  bool isUntouchedCopy() const;

  std::shared_ptr<const Source> source_;
  Backend backend_ = Backend::Cpu;
  const DeviceSource* refilled_ = nullptr;
  std::uint64_t fingerprint_ = 0; // of its values, when they were handed out
  std::unique_ptr<SlabCache> slabs_;
  mutable std::atomic<std::chrono::steady_clock::time_point> lastFailure_{};

  mutable std::mutex mutex_;
  mutable Buffer memory_; // for all values
  Index expandedBytes_ = 0;
  mutable bool isReserved_ = false;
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
