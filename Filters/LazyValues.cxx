#include "LazyValues.h"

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
  backend_ = backend;
  memory_.reset();
  expandedBytes_ = 0;
  isExpanded_ = std::vector<std::atomic<bool>>(slabs.count());
  isWhole_ = false;
  isWritable_ = false;
}

std::shared_ptr<const Source> LazyValues::source() const
{
  return isWritable_ ? nullptr : source_;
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
    source_->expand(box, crop(values, box), backend_);
    expandedBytes_ += shape.withSize(box.size).bytes();
    std::fill(run, runEnd, true);
  }
  isWhole_ = expandedBytes_ == shape.bytes();
}

} // namespace vkern
