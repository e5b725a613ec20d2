#include "Arrays/LazyValues.h"

#include "Arrays/MemoryLimit.h"
#include "measure/Fingerprint.h"

#include <vtkOutputWindow.h>

#include <algorithm>
#include <cstring>

namespace vkern
{
namespace
{

// A slab is large enough to keep all cores busy, and small enough for one value to come at once.
constexpr Index kSlabBytes = Index{ 4 } << 20;

// Whoever reads more slabs will probably read all, which is faster from one piece of memory.
constexpr std::size_t kMaxLoneSlabs = 4;

// A filter that reads value by value must not try, fail and complain again for each.
constexpr std::chrono::seconds kPauseAfterFailure{ 1 };

std::atomic<Index> failures{ 0 };

} // namespace

Tiling LazyValues::slabsOf(const Shape& shape)
{
  return Tiling::inMemoryOrder(shape.size, Source::kGrain, kSlabBytes / shape.tupleBytes());
}

void LazyValues::setSource(std::shared_ptr<const Source> source, Backend backend)
{
  const Tiling slabs = slabsOf(source->shape());
  valuesPerSlab_ = product(slabs[0].size) * source->shape().components;
  source_ = std::move(source);
  refilled_ = dynamic_cast<const DeviceSource*>(source_.get());
  backend_ = backend;
  slabs_ = std::vector<std::atomic<const void*>>(slabs.count());
  isWhole_ = false;
  isWritable_ = false;
}

std::shared_ptr<const Source> LazyValues::source() const
{
  return isWritable_ && !isUntouchedCopy() ? nullptr : source_;
}

void LazyValues::refresh()
{
  if (refilled_ && source())
  {
    std::fill(slabs_.begin(), slabs_.end(), nullptr);
    loneSlabs_.clear();
    expandedBytes_ = 0;
    isWhole_ = false;
    isWritable_ = false;
  }
}

bool LazyValues::isUntouchedCopy() const
{
  return refilled_ &&
    fingerprintOf(memory_.get(), refilled_->shape().bytes(), Space::Host) == fingerprint_;
}

bool LazyValues::reserve() const noexcept
{
  const std::scoped_lock lock(mutex_);
  return !source_ || attempt([&] { allocateWhole(); });
}

void LazyValues::reallocate(Index bytes, Index keptBytes)
{
  Buffer memory = allocate(bytes);
  if (keptBytes > 0)
  {
    const void* kept = writable();
    std::memcpy(memory.get(), kept ? kept : throw std::bad_alloc(), keptBytes);
  }
  memory_ = std::move(memory);
  loneSlabs_.clear();
  expandedBytes_ = bytes;
  source_.reset();
  refilled_ = nullptr;
  isWhole_ = true;
  isWritable_ = true;
}

Index LazyValues::bytesInUse() const
{
  const std::scoped_lock lock(mutex_);
  return expandedBytes_ + (source_ ? source_->storedBytes() : 0);
}

bool LazyValues::attempt(const std::function<void()>& work) const noexcept
{
  try
  {
    try
    {
      work();
      return true;
    }
    catch (const std::bad_alloc&)
    {
      vtkOutputWindowDisplayErrorText(
        ("There is not enough memory to expand a compressed or sparse array" +
          (source_ ? " of " + inGibibytes(static_cast<double>(source_->shape().bytes())) : "") +
          ". Cut a part out with the VOI of ZFP Decompress or Sparse Blocks To Dense.\n")
          .c_str());
    }
    catch (const std::exception& error)
    {
      vtkOutputWindowDisplayErrorText(
        (std::string("The values of an array cannot be read: ") + error.what() + ".\n").c_str());
    }
  }
  catch (...) // NOLINT(bugprone-empty-catch): not even the message has found memory
  {
  }
  ++failures;
  return false;
}

Index LazyValues::failureCount()
{
  return failures;
}

const void* LazyValues::expandSlab(Index slab) const noexcept
{
  const std::scoped_lock lock(mutex_);
  if (slabs_[slab] || std::chrono::steady_clock::now() < nextAttempt_)
  {
    failures += slabs_[slab] ? 0 : 1;
    return slabs_[slab];
  }
  const bool succeeded = attempt(
    [&]
    {
      if (!memory_ && (slabs_.size() == 1 || loneSlabs_.size() == kMaxLoneSlabs))
      {
        try
        {
          allocateWhole();
        }
        catch (const std::bad_alloc&) // NOLINT(bugprone-empty-catch): one slab may still fit
        {
        }
      }
      if (memory_)
      {
        expandInWhole(slab, slab + 1);
        return;
      }
      const Box box = slabsOf(source_->shape())[slab];
      const Shape shape = source_->shape().withSize(box.size);
      Buffer memory = allocate(shape.bytes());
      expand(box, interleaved(memory.get(), shape));
      slabs_[slab] = loneSlabs_.emplace_back(std::move(memory)).get();
    });
  if (!succeeded)
  {
    nextAttempt_ = std::chrono::steady_clock::now() + kPauseAfterFailure;
  }
  return slabs_[slab];
}

void* LazyValues::makeWritable() noexcept
{
  const std::scoped_lock lock(mutex_);
  isWritable_ = isWritable_ ||
    attempt(
      [&]
      {
        allocateWhole();
        expandInWhole(0, static_cast<Index>(slabs_.size()));
        if (refilled_)
        {
          fingerprint_ = fingerprintOf(memory_.get(), refilled_->shape().bytes(), Space::Host);
        }
      });
  return isWritable_ ? memory_.get() : nullptr;
}

/// The lone slabs are copied in, and stay allocated because other threads may be reading them.
void LazyValues::allocateWhole() const
{
  if (memory_)
  {
    return;
  }
  const Shape& shape = source_->shape();
  memory_ = allocate(shape.bytes());
  const Index slabBytes = valuesPerSlab_ * sizeOf(shape.type);
  for (Index slab = 0; slab < static_cast<Index>(slabs_.size()); ++slab)
  {
    if (const void* lone = slabs_[slab])
    {
      slabs_[slab] = std::memcpy(static_cast<char*>(memory_.get()) + slab * slabBytes, lone,
        std::min(slabBytes, shape.bytes() - slab * slabBytes));
    }
  }
}

void LazyValues::expandInWhole(Index firstSlab, Index endSlab) const
{
  const Components values = interleaved(memory_.get(), source_->shape());
  const Tiling boxes = slabsOf(source_->shape());
  for (Index first = firstSlab, end = first; first < endSlab; first = ++end)
  {
    while (end < endSlab && !slabs_[end])
    {
      ++end;
    }
    if (end > first)
    {
      const Box run = boxes[first].boundingUnion(boxes[end - 1]);
      expand(run, crop(values, run));
    }
    for (Index slab = first; slab < end; ++slab)
    {
      slabs_[slab] = crop(values, boxes[slab]).front().data;
    }
  }
  isWhole_ = expandedBytes_ == source_->shape().bytes();
}

void LazyValues::expand(const Box& box, const Components& destination) const
{
  waitFor(*source_);
  source_->expand(box, destination, backend_);
  expandedBytes_ += source_->shape().withSize(box.size).bytes();
}

} // namespace vkern
