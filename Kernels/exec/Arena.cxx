#include "exec/Arena.h"

namespace vkern
{
namespace
{

constexpr Index kRoomBytes = 8 * kHugePageBytes;

} // namespace

void* Arena::take(Index bytes)
{
  bytes = roundUp(bytes, 64);
  const std::scoped_lock lock(mutex_);
  if (!isLarge_ || bytes > kRoomBytes)
  {
    return buffers_.emplace_back(allocate(bytes)).get();
  }
  Room& room = rooms_[std::this_thread::get_id()];
  if (room.bytes < bytes)
  {
    room = { static_cast<std::byte*>(buffers_.emplace_back(allocate(kRoomBytes)).get()),
      kRoomBytes };
  }
  takenBytes_ += bytes;
  room.bytes -= bytes;
  room.next += bytes;
  return room.next - bytes;
}

void Arena::adopt(Buffer memory)
{
  const std::scoped_lock lock(mutex_);
  buffers_.push_back(std::move(memory));
}

void Arena::trim()
{
  const std::scoped_lock lock(mutex_);
  // On average each thread leaves half a huge page, and splitting those takes milliseconds.
  const bool isWorthIt = static_cast<Index>(rooms_.size()) * kHugePageBytes / 2 > takenBytes_ / 8;
  for (auto room = rooms_.begin(); isWorthIt && room != rooms_.end(); ++room)
  {
    releasePages(room->second.next, room->second.bytes);
  }
  rooms_.clear();
}

} // namespace vkern
