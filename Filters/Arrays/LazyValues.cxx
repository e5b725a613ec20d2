#include "Arrays/LazyValues.h"

#include "Arrays/MemoryLimit.h"
#include "measure/Fingerprint.h"

#include <vtkOutputWindow.h>

#include <cstring>

namespace vkern
{
namespace
{

using Clock = std::chrono::steady_clock;

constexpr std::chrono::seconds kPauseAfterFailure{ 1 };

std::atomic<Index> failures{ 0 };
std::atomic<Clock::rep> endOfPauses{ 0 };

std::recursive_mutex reporting; // A filter's threads may fail together.
std::string latestReport;

void report(const std::string& error)
{
  const std::scoped_lock lock(reporting);
  latestReport = error;
  vtkOutputWindowDisplayErrorText((error + ".\n").c_str());
}

} // namespace

void LazyValues::setSource(std::shared_ptr<const Source> source, Backend backend)
{
  source_ = std::move(source);
  refilled_ = dynamic_cast<const DeviceSource*>(source_.get());
  backend_ = backend;
  slabs_ = std::make_unique<SlabCache>(source_, backend);
  expandedBytes_ = 0;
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
    setSource(source_, backend_);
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
  isReserved_ =
    !source_ || memory_ || attempt([&] { memory_ = allocate(source_->shape().bytes()); });
  return isReserved_;
}

void* LazyValues::pointer() noexcept
{
  if (void* values = writable(); values || !source_)
  {
    return values;
  }
  const std::scoped_lock lock(mutex_);
  const Shape& shape = source_->shape();
  if (isReserved_ && !isWritable_)
  {
    std::memset(memory_.get(), isFloating(shape.type) ? 0xFF : 0, shape.bytes());
  }
  return isReserved_ ? memory_.get() : nullptr;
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
  slabs_.reset();
  expandedBytes_ = bytes;
  source_.reset();
  refilled_ = nullptr;
  isWritable_ = true;
}

Index LazyValues::bytesInUse() const
{
  const std::scoped_lock lock(mutex_);
  return expandedBytes_ + (source_ ? source_->storedBytes() + slabs_->bytesInUse() : 0);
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
      report("There is not enough memory to expand a compressed or sparse array" +
        (source_ ? " of " + inGibibytes(static_cast<double>(source_->shape().bytes())) : "") +
        ". Cut a part out with the VOI of ZFP Decompress or Sparse Blocks To Dense");
    }
    catch (const std::exception& error)
    {
      report(std::string("The values of an array cannot be read: ") + error.what());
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

std::string LazyValues::latestProblem()
{
  const std::scoped_lock lock(reporting);
  return latestReport;
}

void LazyValues::endPauses()
{
  endOfPauses = Clock::now().time_since_epoch().count();
}

const void* LazyValues::fetch(Index byte) const noexcept
{
  const Clock::time_point failed = lastFailure_;
  if (failed.time_since_epoch().count() > endOfPauses && Clock::now() < failed + kPauseAfterFailure)
  {
    ++failures;
  }
  else if (!attempt([&] { slabs_->fetch(byte); }))
  {
    lastFailure_ = Clock::now();
  }
  return slabs_->find(byte);
}

void* LazyValues::makeWritable() noexcept
{
  const std::scoped_lock lock(mutex_);
  isWritable_ = isWritable_ ||
    attempt(
      [&]
      {
        const Shape& shape = source_->shape();
        slabs_->dropSlabs();
        memory_ = memory_ ? std::move(memory_) : allocate(shape.bytes());
        waitFor(*source_);
        source_->expand({ {}, shape.size }, interleaved(memory_.get(), shape), backend_);
        expandedBytes_ = shape.bytes();
        fingerprint_ = refilled_ ? fingerprintOf(memory_.get(), shape.bytes(), Space::Host) : 0;
      });
  return isWritable_ ? memory_.get() : nullptr;
}

} // namespace vkern
