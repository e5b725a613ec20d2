// Holds whole arrays, such as those of a block map, on the host or the device.
#pragma once

#include "exec/TileLoop.h"

namespace vkern
{

/// Copies between any two spaces. Waits for the calling thread's kernels, and for the copy.
void transfer(void* to, Space toSpace, const void* from, Space fromSpace, Index bytes);

/// A Storage is an array whose copies share its values. Only the code that makes one writes to it.
/// It starts uninitialised, and on the device it is allocated and freed in the order of the calling
/// thread's stream.
template <class T>
class Storage
{
public:
  Storage() = default;
  Storage(Space space, Index count)
    : count_(count)
    , space_(space)
  {
    memory_ = space == Space::Host ? allocate(bytes()) : borrow(MemoryKind::StreamOrdered, bytes());
  }

  /// Copies host values into `space`.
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

  /// Returns this array if it lies in `space`, and otherwise a copy there.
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

} // namespace vkern
