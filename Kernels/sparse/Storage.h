// The memory of block maps, on the host or the device.
#pragma once

#include "exec/TileLoop.h"

namespace vkern::sparse
{

/// Uninitialised. Device memory is taken and given back in the order of the calling thread's
/// stream.
std::shared_ptr<void> allocateIn(Space space, Index bytes);

/// Between any two spaces. Waits for the calling thread's kernels, and for the copy.
void transfer(void* to, Space toSpace, const void* from, Space fromSpace, Index bytes);

/// An array whose copies share its values. Only the code that makes one writes to it.
template <class T>
class Storage
{
public:
  Storage() = default;
  Storage(Space space, Index count)
    : memory_(allocateIn(space, count * Index{ sizeof(T) }))
    , count_(count)
    , space_(space)
  {
  }

  /// A copy of host memory.
  Storage(Space space, const std::vector<T>& values)
    : Storage(space, static_cast<Index>(values.size()))
  {
    transfer(data(), space, values.data(), Space::Host, bytes());
  }

  T* data() const { return static_cast<T*>(memory_.get()); }
  Index count() const { return count_; }
  Index bytes() const { return count_ * Index{ sizeof(T) }; }
  Space space() const { return space_; }

  T fetch(Index index) const
  {
    T value{};
    transfer(&value, Space::Host, data() + index, space_, sizeof(T));
    return value;
  }

  /// Itself, or a copy if it lies elsewhere.
  Storage in(Space space) const
  {
    if (space == space_)
    {
      return *this;
    }
    Storage moved(space, count_);
    transfer(moved.data(), space, data(), space_, bytes());
    return moved;
  }

private:
  std::shared_ptr<void> memory_;
  Index count_ = 0;
  Space space_ = Space::Host;
};

/// As runOn(), for a job that needs all its data in the back end's space at once.
Backend runInSpace(Backend requested, const Workload& workload, const Progress& progress,
  const std::function<void(Space)>& job);

/// What runInSpace() tells Auto of a workload.
Workload inSteps(Workload workload);

} // namespace vkern::sparse
