#include "LazyValues.h"

#include "measure/Fingerprint.h"
#include "runtime/Error.h"

#include <vtkOutputWindow.h>

#include <algorithm>
#include <cstring>

namespace vkern
{
namespace
{

// Enough to keep all cores busy, and little enough for one value to come at once.
constexpr Index kSlabBytes = Index{ 4 } << 20;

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
  memory_.reset();
  expandedBytes_ = 0;
  isExpanded_ = std::vector<std::atomic<bool>>(slabs.count());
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
    std::fill(isExpanded_.begin(), isExpanded_.end(), false);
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

void LazyValues::reallocate(Index bytes, Index keptBytes)
{
  Buffer memory = allocate(bytes);
  if (keptBytes > 0)
  {
    std::memcpy(memory.get(), writable(), keptBytes);
  }
  memory_ = std::move(memory);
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

const void* LazyValues::readableInSlab(Index index) const
{
  const Index slab = index / valuesPerSlab_;
  if (!isExpanded_[slab].load(std::memory_order_acquire))
  {
    expand(slab, slab + 1);
  }
  return memory_.get();
}

void* LazyValues::makeWritable()
{
  expand(0, static_cast<Index>(isExpanded_.size()));
  const std::scoped_lock lock(mutex_);
  if (refilled_ && !isWritable_)
  {
    fingerprint_ = fingerprintOf(memory_.get(), refilled_->shape().bytes(), Space::Host);
  }
  isWritable_ = true;
  return memory_.get();
}

void LazyValues::expand(Index firstSlab, Index endSlab) const
{
  const std::scoped_lock lock(mutex_);
  const Shape& shape = source_->shape();
  if (!memory_)
  {
    memory_ = allocate(shape.bytes());
  }
  const Components values = interleaved(memory_.get(), shape);
  const Tiling slabs = slabsOf(shape);
  const auto end = isExpanded_.begin() + endSlab;
  for (auto run = std::find(isExpanded_.begin() + firstSlab, end, false); run != end;
    run = std::find(run, end, false))
  {
    const auto runEnd = std::find(run, end, true);
    Box box = slabs[run - isExpanded_.begin()];
    const Box last = slabs[runEnd - 1 - isExpanded_.begin()];
    for (int axis = 0; axis < 3; ++axis)
    {
      box.size[axis] = last.origin[axis] + last.size[axis] - box.origin[axis];
    }
    try
    {
      waitFor(*source_);
      source_->expand(box, crop(values, box), backend_);
    }
    catch (const DeviceError& error) // the stock filter that asks cannot catch it
    {
      std::memset(crop(values, box).front().data, 0xff, shape.withSize(box.size).bytes());
      vtkOutputWindowDisplayErrorText(
        (std::string("An array in GPU memory is lost: ") + error.what()).c_str());
    }
    expandedBytes_ += shape.withSize(box.size).bytes();
    std::fill(run, runEnd, true);
  }
  isWhole_ = expandedBytes_ == shape.bytes();
}

} // namespace vkern
